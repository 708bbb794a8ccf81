"""From a path, bytes or a file to UTF-8 text, refusing what is plainly not a table."""

import codecs
import os
import re
from typing import BinaryIO

from bs4 import UnicodeDammit

from ..common.errors import DataError
from ..common.wording import quote
from .limits import MAX_BYTES, check_bytes

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO

SAVE_AS_CSV = "Save the table as a CSV file or an Excel workbook (.xlsx), and try again."
EMPTY = "The file is empty. Choose a file that holds a table."
OTHER_FORMATS = {
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftyp(hei|avi)": "an image",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "a compressed archive",
    rb"PAR1\x15": "a Parquet file",
    rb"SQLite format 3": "a database",
    rb"MATLAB \d\.\d MAT": "a MATLAB file",
    rb"\x93NUMPY": "a NumPy file",
    rb"\{\\rtf": "a rich text document",
    rb'\s*(\[\s*)*\{\s*("[^"]*"\s*:|\})|\s*\[\s*[\[\]]|\s*\[\s*[\r\n]': "JSON",
    rb'\s*\[[-\d"][^\]\n]*(\]\s*)?\Z': "a JSON list",
    rb"(?i)\s*<(!doctype|\?xml|html|table|svg|head|body|meta)\b": "a web page or XML",
    rb"[-+.\d]+ (qid:\d+ )?1:\S+ 2:\S+ |[-+.\d]+( [1-9]\d*:(-?\d*\.\d+|\d)\b){2}": (
        "a list of index:value pairs"
    ),
}
# Unicode shows itself. For any other text this is only a start: the learner is asked.
ASSUMED_ENCODINGS = ["utf-8", "cp1252", "latin-1"]
CONTROL_CHARACTER = re.compile(rb"[\0-\x08\x0e-\x19]")


def load(source: Source) -> bytes:
    """The bytes of the source, never more of them than the limit allows."""
    try:
        if isinstance(source, str | os.PathLike):
            with open(source, "rb") as file:
                return load(file)
        if isinstance(source, bytes | bytearray | memoryview):
            check_bytes(len(source))
            return bytes(source)
        if source.seekable():
            check_bytes(source.seek(0, os.SEEK_END))
            source.seek(0)
        data = source.read(MAX_BYTES + 1)
    except DataError:
        raise
    except (OSError, ValueError) as error:
        raise DataError("The file could not be opened. Check its name, and try again.") from error
    if not isinstance(data, bytes):
        raise DataError("The file is open as text. Open it in binary mode, and try again.")
    return load(data)


def decode(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, which is what Arrow splits, and the encoding that it came in."""
    if not encoding:
        decoded = UnicodeDammit(data, user_encodings=ASSUMED_ENCODINGS)
        found = str(decoded.original_encoding)
        return decoded.markup if found == "utf-8" else str(decoded.unicode_markup).encode(), found
    try:
        return data.decode(encoding).encode(), encoding
    except (LookupError, ValueError) as error:
        raise DataError(
            f"The file cannot be read in the encoding {quote(encoding)}. "
            "Choose another encoding, or save the file as CSV UTF-8."
        ) from error


def table_text(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The decoded text and its encoding, unless it is plainly no table."""
    refuse_other_formats(data)
    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16):
        raise DataError(EMPTY)
    text, encoding = decode(data, encoding)
    text = text.removeprefix(codecs.BOM_UTF8)
    start = text[: 2**14]
    refuse_other_formats(start)
    if len(CONTROL_CHARACTER.findall(start)) > 2 + len(start) / 20:
        raise DataError(
            "This file is not a workbook, nor text in a usual encoding. "
            f"If it is text, choose its encoding. Otherwise: {SAVE_AS_CSV}"
        )
    return text.replace(b"\0", b"").removesuffix(b"\x1a"), encoding


def refuse_other_formats(data: bytes) -> None:
    for signature, kind in OTHER_FORMATS.items():
        if re.match(signature, data[:1024], re.DOTALL):
            raise DataError(f"This file is {kind}, not a table that can be read. {SAVE_AS_CSV}")
