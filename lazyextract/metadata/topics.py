"""What a page says that it is about: its description and keywords."""

from .choice import Field
from .sources import clean_text, declared, meta, terms

DESCRIPTION = Field(
    "description",
    (0.9, meta("description")),
    (0.8, meta("og:description", "twitter:description")),
    (0.7, meta("dc.description", "dcterms.description", "dcterms.abstract", "citation_abstract")),
    (0.6, declared("description", "abstract")),
    clean=clean_text,
)
KEYWORDS = Field(
    "keywords",
    (0.9, meta("keywords", "news_keywords", "citation_keywords", many=True)),
    (0.8, declared("keywords", many=True)),
    (0.7, meta("dc.subject", "dcterms.subject", "dc.keywords", many=True)),
    clean=terms,
    many=True,
)
