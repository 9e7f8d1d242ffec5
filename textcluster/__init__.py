"""Find the groups in a pile of unlabelled texts."""

__version__ = "0.3.0"

import sys

import lazy_loader

from .compat.moved import MovedFinder

# The public names are listed in __init__.pyi, and each is imported when it is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# The modules of earlier releases, such as textcluster.pairs, have no files of their own.
sys.meta_path.append(MovedFinder())
