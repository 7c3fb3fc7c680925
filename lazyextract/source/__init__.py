"""From a file, a response or bytes to a tree: formats, compression, decoding and parsing."""
