"""Hand the dependency lists of settings.ini to setuptools: each `x_requirements` is an extra."""

from configparser import ConfigParser

from setuptools import setup

parser = ConfigParser()
parser.read("settings.ini", encoding="utf-8")
lists = {key: value.split() for key, value in parser["DEFAULT"].items()}
setup(
    install_requires=lists.pop("requirements"),
    extras_require={key.removesuffix("_requirements"): value for key, value in lists.items()},
)
