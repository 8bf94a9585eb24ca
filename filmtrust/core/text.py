from anyascii import anyascii

_FOLDED = bytes(ord(letter.lower() if letter.isalnum() else " ") for letter in map(chr, range(128))).ljust(256)


def fold(text: str) -> str:
    """Text for matching: plain lower-case letters and digits, with single spaces between words."""
    plain = anyascii(text).replace("&", " and ").encode()
    return " ".join(plain.translate(_FOLDED, delete=b"'").decode().split())
