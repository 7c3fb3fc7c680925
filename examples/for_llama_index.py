"""Load saved pages as LlamaIndex documents, one for each chunk. It needs `llama-index-core`.

python examples/for_llama_index.py [FOLDER]
"""

import sys
from pathlib import Path
from urllib.parse import quote, urljoin

from llama_index.core import Document

import lazyextract


def load(folder):
    for path in sorted(Path(folder).resolve().glob("*.html")):
        page = lazyextract.Document.from_file(path)
        for chunk in [] if page.obstacle else page.chunks(1000, overlap=150):
            anchor = f"#{quote(chunk.anchor)}" if chunk.anchor else ""
            source = urljoin(page.url or page.canonical_link or path.as_uri(), anchor)
            path_of_headings = " > ".join(chunk.headings)
            yield Document(
                text=chunk.markdown,
                metadata={
                    "title": page.title or "",
                    "source": source,
                    "headings": path_of_headings,
                },
                excluded_embed_metadata_keys=["source"],  # An address says nothing of the subject.
            )


if __name__ == "__main__":
    for document in load(sys.argv[1] if sys.argv[1:] else Path(__file__).parent):
        print(document.metadata)
