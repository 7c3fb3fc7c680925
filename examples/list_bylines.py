"""List the date, title and authors of a folder's pages. This extracts no main text.

python examples/list_bylines.py [FOLDER]
"""

import sys
from pathlib import Path

from lazyextract import Document

folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent
for path in sorted(folder.glob("*.html")):
    doc = Document.from_file(path)
    print(doc.date or "undated", doc.title, ", ".join(doc.author), sep="\t")
