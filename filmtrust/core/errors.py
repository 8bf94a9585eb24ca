class RefusedError(Exception):
    """A service will not do what was asked. The message is one line, fit to show the person who asked."""
