"""Text that is not Unicode does not say what language it is in. Only its reader can tell."""

import re

import charset_normalizer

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
SAMPLE_LINES, SAMPLE_BYTES = 12, 400
NOT_ASCII = re.compile(rb"[\0\x80-\xff]")
FOREIGN_WORD = re.compile(r'[^\s,;|"]*[^\0-\x7f][^\s,;|"]*')


def previews(data: bytes) -> dict[str, list[str]]:
    """For each encoding that the file could be in, the first words that depend on the choice."""
    sample = _sample(data)
    texts = {encoding: sample.decode(encoding, "replace") for encoding in LANGUAGES}
    # A line that was cut short may end in half a character.
    return {
        encoding: _foreign_words(text) or text.split()[:6]
        for encoding, text in texts.items()
        if not re.search("\ufffd.", text) and (b"\0" in sample) == ("16" in encoding)
    }


def ask_encoding(data: bytes, titles: list[str], receipt: Receipt) -> None:
    """Show what the guess made of the columns' names, or else of the first words it affects."""
    sample = _sample(data)
    words = [title for title in titles if not title.isascii()]
    words = words or _foreign_words(sample.decode("cp1252", "replace"))
    others = [other for other in LANGUAGES if other != "cp1252" and not other.startswith("utf")]
    likeliest = charset_normalizer.from_bytes(sample, cp_isolation=others).best()
    other = likeliest.encoding if likeliest else others[0]
    receipt.assume(
        "The text is not Unicode. It was read as Western European (Windows-1252), which gives "
        f"{names(words[:4])}. If that looks wrong, choose the file's language.",
        f"Read as {LANGUAGES[other]}",
        encoding=other,
    )


def _sample(data: bytes) -> bytes:
    """The first lines that are not plain ASCII, which every encoding but UTF-16 reads alike."""
    lines: list[bytes] = []
    end = 0
    while len(lines) < SAMPLE_LINES and (found := NOT_ASCII.search(data, end)):
        start = max(data.rfind(b"\n", 0, found.start()) + 1, found.start() - SAMPLE_BYTES // 2, end)
        if found[0] == b"\0":
            return data[:SAMPLE_BYTES]
        lines.append(data[start : start + SAMPLE_BYTES].partition(b"\n")[0])
        end = data.find(b"\n", found.start()) + 1 or len(data)
    return b"\n".join(lines)


def _foreign_words(text: str) -> list[str]:
    return list(dict.fromkeys(FOREIGN_WORD.findall(text)))[:6]
