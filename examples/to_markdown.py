"""Print a page as a Markdown note: its title, its source and its content.

python examples/to_markdown.py [FILE]
"""

import sys
from pathlib import Path

from lazyextract import Document

path = sys.argv[1] if sys.argv[1:] else Path(__file__).with_name("documentation.html")
doc = Document.from_file(path)
print(f"# {doc.title}\n\nFrom <{doc.canonical_link}>\n\n{doc.markdown}")
