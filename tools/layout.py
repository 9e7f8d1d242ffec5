"""Which package may import which. A test holds the code to it, and a guide draws it."""

# A package may import those that it stands on, and whatever they may import.
STANDS_ON: dict[str, list[str]] = {
    "core": [],
    "text": ["core"],
    "density": ["core"],
    "neural": ["text"],
    "io": ["text"],
    "partition": ["neural", "density"],
    "model": ["partition"],
    "steering": ["model"],
    "findings": ["steering"],
    "views": ["findings", "io"],
    "top": ["views"],  # The modules beside `__init__.py`
    "compat": ["top"],
}


def may_import(package: str) -> set[str]:
    """Return the packages that a package may import, itself among them."""
    return {package}.union(*map(may_import, STANDS_ON[package]))
