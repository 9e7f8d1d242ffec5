"""Find the groups in a pile of unlabelled texts."""

__version__ = "0.4.1"

import os
import sys
from importlib import import_module

import lazy_loader

from .compat.moved import OLD_MODULES, MovedFinder

# Some libraries call their makers unasked. These switches must be set before they start.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")  # transformers asks a service for it

# The public names are listed in __init__.pyi, and each is imported when it is first used.
_get_public, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# The modules of earlier releases, such as textcluster.pairs, have no files of their own.
sys.meta_path.append(MovedFinder())


def __getattr__(name: str) -> object:
    return import_module(f"{__name__}.{name}") if name in OLD_MODULES else _get_public(name)
