"""Follow a shop's category over its pages, and write its products as a CSV table.

python examples/shop_to_table.py URL > products.csv
"""

import csv
import sys

from lazyextract import Document, Fetcher, follow_pages

fetcher = Fetcher(obey_robots=True)
pages = follow_pages(Document.from_url(sys.argv[1], fetcher), fetcher, limit=50)
# A product that stands on several pages is listed once.
products = {entry.url: entry for page in pages for entry in page.entries}
table = csv.writer(sys.stdout)
table.writerow(["title", "price", "currency", "url"])
table.writerows([p.title, p.price, p.currency, p.url] for p in products.values())
