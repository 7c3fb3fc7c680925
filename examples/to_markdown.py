"""Print a page as a Markdown note: its metadata, its title and its content.

python examples/to_markdown.py [FILE]
"""

import sys
from pathlib import Path

from lazyextract import Document

path = sys.argv[1] if sys.argv[1:] else Path(__file__).with_name("documentation.html")
doc = Document.from_file(path)
print(doc.to_markdown(title=True, front_matter=True))
