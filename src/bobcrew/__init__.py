"""bobcrew's public Python API is what this file exports. Every other module may change between releases."""

__version__ = "0.1.0"
__all__ = ["__version__"]
