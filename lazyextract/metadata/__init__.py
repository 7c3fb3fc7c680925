"""The metadata fields. Most of them choose among candidates, as choice.py describes."""
