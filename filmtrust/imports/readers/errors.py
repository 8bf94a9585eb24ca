from filmtrust.core.errors import RefusedError


class AmbiguousDatesError(RefusedError):
    """The dates can be read day first or month first. Ask the member, and pass the answer as `day_first`."""


class DamagedError(RefusedError):
    """One file cannot be read. In an archive it fails alone."""


class RowError(Exception):
    """One row cannot be used. The message says why."""
