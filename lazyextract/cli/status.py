"""How a command ends: its exit status, and its one line on standard error."""

PAGE_FAILED, WRONG_CALL, INTERRUPTED = 1, 2, 130


def error_line(message: str) -> str:
    """Without control characters, since a server must not be able to command the terminal."""
    return "lazyextract: " + "".join(c if c.isprintable() else " " for c in message)
