"""Load pages as LangChain documents, one for each chunk. It needs `pip install langchain-core`.

python examples/for_langchain.py [FOLDER]
"""

import sys
from pathlib import Path
from urllib.parse import quote, urldefrag

from langchain_core.documents import Document

from lazyextract import extract_many


def load(sources):
    fields = ["title", "canonical_link", "obstacle"]
    for page in extract_many(sources, fields=fields, chunks=1000, overlap=150):
        if page["error"] or page["skipped"] or page["obstacle"]:
            continue
        address = urldefrag(page["url"] or page["canonical_link"] or page["source"]).url
        for chunk in page["chunks"]:
            metadata = {
                "title": page["title"] or "",
                "source": f"{address}#{quote(chunk['anchor'])}" if chunk["anchor"] else address,
                "headings": " > ".join(chunk["headings"]),
            }
            yield Document(page_content=chunk["markdown"], metadata=metadata)


if __name__ == "__main__":
    for document in load(sys.argv[1:] or Path(__file__).parent):
        print(document.metadata)
