"""Turn a folder of pages into a CSV table of chunks, ready for a search index.

python examples/table_of_chunks.py [FOLDER] > chunks.csv
"""

import csv
import sys
from pathlib import Path
from urllib.parse import quote, urldefrag

from lazyextract import extract_many

folder = sys.argv[1] if sys.argv[1:] else Path(__file__).parent
table = csv.writer(sys.stdout)
table.writerow(["address", "headings", "markdown"])
for page in extract_many(folder, fields=["title", "canonical_link"], chunks=1000):
    address = urldefrag(page["url"] or page["canonical_link"] or page["source"]).url
    for chunk in page["chunks"] or []:  # A page that failed has no chunks.
        anchor = f"#{quote(chunk['anchor'])}" if chunk["anchor"] else ""
        path = " > ".join(filter(None, [page["title"], *chunk["headings"]]))
        table.writerow([address + anchor, path, chunk["markdown"]])
