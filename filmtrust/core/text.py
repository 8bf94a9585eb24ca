import re

from anyascii import anyascii


def fold(text: str) -> str:
    """Text for matching: plain lower-case letters and digits, with single spaces between words."""
    plain = anyascii(text).lower().replace("&", " and ").replace("'", "")
    return " ".join(re.findall(r"[a-z0-9]+", plain))
