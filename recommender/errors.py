class InputError(ValueError):
    """The caller's data or parameters are wrong. The message is one line, fit to show them."""
