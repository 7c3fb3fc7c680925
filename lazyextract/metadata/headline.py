"""Moved to `page`."""

from ..page.headline import headline as headline
