"""Text that is not Unicode does not say what language it is in. Only its reader can tell."""

import re
from contextlib import suppress
from itertools import islice

from ..common.wording import names
from .receipt import Receipt

LANGUAGES = {
    "utf-8": "Unicode",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "euc_jp": "Japanese, Unix",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
    "mac_roman": "Western European, old Mac",
    "cp850": "Western European, DOS",
    "koi8_r": "Cyrillic, Unix",
    "utf-16-le": "Unicode, UTF-16",
}
SAMPLE_LINES, SHOWN_WORDS = 12, 6


def previews(data: bytes) -> dict[str, list[str]]:
    """For each encoding that the file could be in, the first words that depend on the choice."""
    if b"\0" in data[:400]:
        return {"utf-16-le": data[:400].decode("utf-16-le", "replace").split()[:SHOWN_WORDS]}
    words, shown = _foreign_words(data), {}
    for encoding in filter(lambda name: "16" not in name, LANGUAGES):
        with suppress(UnicodeError):
            shown[encoding] = [word.decode(encoding)[:40] for word in words][:SHOWN_WORDS]
    return shown


def ask_encoding(data: bytes, used: str | None, receipt: Receipt) -> dict[str, list[str]]:
    """The previews of text that is not Unicode, with a question unless its encoding was chosen."""
    shown = {} if (used or "utf").lower().startswith("utf") else previews(data)
    if shown and not receipt.options.encoding:
        words = [word.decode("cp1252", "replace") for word in _foreign_words(data)[:4]]
        other = next((encoding for encoding in shown if encoding != "cp1252"), "utf-8")
        receipt.assume(
            "The text is not Unicode. It was read as Western European (Windows-1252), which gives "
            f"{names(words)}. If that looks wrong, choose the file's language.",
            f"Read as {LANGUAGES[other]}",
            encoding=other,
        )
    return shown


def _foreign_words(data: bytes) -> list[bytes]:
    """The first words that are not plain ASCII, which every encoding but UTF-16 reads alike."""
    lines = islice((line for line in data.splitlines() if not line.isascii()), SAMPLE_LINES)
    words = (word for line in lines for word in re.split(rb'[\s,;"]', line) if not word.isascii())
    return list(dict.fromkeys(words))[:100]
