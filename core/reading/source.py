"""From a path, bytes or a file to UTF-8 text, refusing what is plainly not a table."""

import codecs
import os
import re
from typing import BinaryIO

import charset_normalizer
import pyarrow as pa

from ..common.errors import DataError
from .limits import MAX_BYTES, check_bytes

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO

ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # In order of preference.
SAMPLE_BYTES = 2**16
SAVE_AS_CSV = "Save the table as a CSV file or an Excel workbook (.xlsx), and try again."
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
}
CONTROL_CHARACTERS = bytes([*range(0x09), *range(0x0E, 0x1A)])


def load(source: Source) -> bytes:
    """The bytes of the source, never more of them than the limit allows."""
    try:
        if isinstance(source, str | os.PathLike):
            check_bytes(os.path.getsize(source))
            with open(source, "rb") as file:
                return file.read()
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
    check_bytes(len(data))
    return data


def decode(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, which is what Arrow splits, and the encoding that it came in."""
    _refuse_other_formats(data)
    encoding = encoding or _encoding_of(data)
    try:
        stream = pa.transcoding_input_stream(pa.BufferReader(data), encoding, "utf-8")
        text = data if codecs.lookup(encoding).name == "utf-8" else stream.read()
    except (LookupError, TypeError, ValueError) as error:
        raise UnicodeError from error
    start = text[:SAMPLE_BYTES].removeprefix(codecs.BOM_UTF8)
    _refuse_other_formats(start)
    if len(start) - len(start.translate(None, CONTROL_CHARACTERS)) > 2 + len(start) / 20:
        raise _not_text()
    return text.replace(b"\0", b"").removesuffix(b"\x1a"), encoding


def _encoding_of(data: bytes) -> str:
    matches = charset_normalizer.from_bytes(
        _sample(data),
        cp_isolation=ENCODINGS,
        threshold=10,  # Tables are full of symbols, which would count as garbled prose.
        preemptive_behaviour=False,
    )
    if not matches:
        raise _not_text()
    return codecs.lookup(min((match.encoding for match in matches), key=ENCODINGS.index)).name


def _sample(data: bytes) -> bytes:
    """Some whole lines from where the file stops being ASCII, which all encodings share."""
    starts = range(0, len(data), SAMPLE_BYTES)
    start = next((at for at in starts if not data[at : at + SAMPLE_BYTES].isascii()), 0)
    end = data.find(b"\n", start + SAMPLE_BYTES)
    return data[start:] if end < 0 else data[start : end + end % 2]


def _refuse_other_formats(data: bytes) -> None:
    for signature, kind in OTHER_FORMATS.items():
        if re.match(signature, data[:1024], re.DOTALL):
            raise DataError(f"This file is {kind}, not a table that can be read. {SAVE_AS_CSV}")


def _not_text() -> DataError:
    return DataError(
        "This file is not a workbook, nor text in a usual encoding. "
        f"If it is text, choose its encoding. Otherwise: {SAVE_AS_CSV}"
    )
