"""What each element of a parsed page is, its blocks of text, its headline and its languages."""
