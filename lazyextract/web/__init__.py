"""This package holds everything that touches the network."""
