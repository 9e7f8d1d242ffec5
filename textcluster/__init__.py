"""Find the groups in a pile of unlabelled texts."""

__version__ = "0.5.0"

import os

import lazy_loader

# Some libraries call their makers unasked. These switches must be set before they start.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")  # transformers asks a service for it

# The public names are listed in __init__.pyi, and each is imported when it is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
