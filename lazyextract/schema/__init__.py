"""What a page declares about itself in JSON-LD, microdata and RDFa."""
