"""The Aspect-Based Collaborative Filtering Toolbox. The public names are in `__init__.pyi`."""

import lazy_loader

# Names load on first use, so that `abcft --help` pays for no numerical library.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
