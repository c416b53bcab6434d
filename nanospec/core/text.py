"""Text is read as UTF-8, UTF-16 or UTF-32, with or without a byte order mark. Code pages are never guessed."""

import codecs
from json import detect_encoding


def encoding_of(head: bytes) -> str:
    return detect_encoding(head)


def mark_and_encoding(head: bytes) -> tuple[str, str]:
    """The byte order mark and encoding of a file that begins with these bytes, so that it can be rewritten alike."""
    big_endian = head.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE))
    return ("\ufeff", f"{encoding_of(head)}-be") if big_endian else ("", encoding_of(head))
