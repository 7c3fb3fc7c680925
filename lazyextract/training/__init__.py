"""Train your own content model. Needs the `train` extra."""

from ..errors import needs_extra

with needs_extra("train"):
    from .extractor import Extractor, Scores

__all__ = ["Extractor", "Scores"]
