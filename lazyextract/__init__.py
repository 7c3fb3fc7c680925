"""Extract a web page's metadata and main content, each part only when it is read.

>>> doc = Document("<title>Ferry returns</title><p>The ferry is back in service.</p>")
>>> doc.title
'Ferry returns'
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .version import __version__

if TYPE_CHECKING:
    from .batch.run import extract_many, extract_to
    from .content.model import Model
    from .document import Document, extract
    from .errors import FetchError, InputError, LazyExtractError, ModelError, RulesError
    from .fields import field
    from .options import Options
    from .records import (
        Block,
        Candidate,
        Comment,
        Entry,
        Explanation,
        Image,
        Link,
        Post,
        Product,
        Recipe,
        Section,
        Video,
    )
    from .rules import Rules
    from .source.reader import COMPILED
    from .web.fetcher import Fetcher
    from .web.linked import follow_pages, probe_image

__all__ = [
    "COMPILED",
    "Block",
    "Candidate",
    "Comment",
    "Document",
    "Entry",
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
    "Post",
    "Product",
    "Recipe",
    "Rules",
    "RulesError",
    "Section",
    "Video",
    "__version__",
    "extract",
    "extract_many",
    "extract_to",
    "field",
    "follow_pages",
    "probe_image",
]

# Each name is imported at first use. Some bring the HTTP stack with them, and the command line
# cannot catch a Ctrl-C until its imports have finished.
_MODULES = {
    **dict.fromkeys(__all__, ".records"),
    **dict.fromkeys((name for name in __all__ if name.endswith("Error")), ".errors"),
    **dict.fromkeys(("Document", "extract"), ".document"),
    **dict.fromkeys(("extract_many", "extract_to"), ".batch.run"),
    "COMPILED": ".source.reader",
    "Fetcher": ".web.fetcher",
    "Model": ".content.model",
    "Options": ".options",
    "Rules": ".rules",
    "field": ".fields",
    **dict.fromkeys(("follow_pages", "probe_image"), ".web.linked"),
}

if not TYPE_CHECKING:  # A type checker would accept any name if it saw `__getattr__`.

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        # `Rules` learns which keys exist from the fields of `Document`, so those are declared
        # first.
        import_module(".document", __name__)
        globals()[name] = getattr(import_module(_MODULES[name], __name__), name)
        return globals()[name]


def __dir__() -> list[str]:
    return list(__all__)
