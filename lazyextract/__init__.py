"""Extract a web page's metadata and main content, each part only when it is read.

>>> doc = Document("<title>Ferry returns</title><p>The ferry is back in service.</p>")
>>> doc.title
'Ferry returns'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .document import Document, extract
from .errors import FetchError, InputError, LazyExtractError, ModelError, RulesError
from .options import Options
from .records import Block, Candidate, Comment, Explanation, Image, Link, Video
from .rules import Rules
from .version import __version__

if TYPE_CHECKING:
    from .batch.api import extract_many
    from .content.model import Model
    from .web.fetcher import Fetcher
    from .web.pagination import follow_pages
    from .web.probe import probe_image

__all__ = [
    "Block",
    "Candidate",
    "Comment",
    "Document",
    "Explanation",
    "FetchError",
    "Fetcher",
    "Image",
    "InputError",
    "LazyExtractError",
    "Link",
    "Model",
    "ModelError",
    "Options",
    "Rules",
    "RulesError",
    "Video",
    "__version__",
    "extract",
    "extract_many",
    "follow_pages",
    "probe_image",
]

# These bring numpy or the HTTP stack with them, so they load at first use.
_DEFERRED = {
    "Fetcher": ".web.fetcher",
    "Model": ".content.model",
    "extract_many": ".batch.api",
    "follow_pages": ".web.pagination",
    "probe_image": ".web.probe",
}


def __getattr__(name: str) -> Any:
    if name not in _DEFERRED:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_DEFERRED[name], __name__), name)


def __dir__() -> list[str]:
    return list(__all__)
