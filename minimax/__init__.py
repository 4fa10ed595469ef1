"""Exact minimax regret for predicting bits under absolute loss.

The public names are listed in ``__init__.pyi`` and load on first use, so that
``minimax --help`` does not wait for Numba.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
