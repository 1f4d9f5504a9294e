"""bobcrew's public Python API is what this file exports. Every other module may change between releases."""

__version__ = "0.2.0"
__all__ = ["__version__"]
