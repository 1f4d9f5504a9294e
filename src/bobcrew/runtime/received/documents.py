"""The text of Word, Excel and PDF files."""

import io
import logging
import re
import time
import warnings
import zipfile
from collections.abc import Callable, Iterator
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from bobcrew.runtime.received.kinds import Unreadable, damaged, foreign

MAX_CHARACTERS = 400_000
MAX_UNPACKED_BYTES = 50_000_000
MAX_PAGES = 100
MAX_CELLS = 500_000
"""Empty ones count, as a few bytes can describe millions."""
MAX_SECONDS = 20.0
"""For one PDF, whose pages are programs that may draw for ever."""
_MAX_STREAM_BYTES = 10_000_000

Reader = Callable[[bytes], Iterator[str]]


def of_archive(data: bytes) -> tuple[str, str]:
    """The text of a zip that is a Word or an Excel file, and the ending for its kind."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = {member.filename for member in archive.infolist()}
            unpacked = sum(member.file_size for member in archive.infolist())
    except Exception:
        raise damaged("archive or document") from None
    if unpacked > MAX_UNPACKED_BYTES:
        raise Unreadable(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB. Send a smaller file.")
    if any(re.fullmatch(r"word/document\d*\.xml", name) for name in members):
        return _read(_word, data, "Word file"), ".docx"
    if "xl/workbook.xml" in members:
        return _read(_excel, data, "Excel file"), ".xlsx"
    raise foreign("an archive or a kind of document")


def of_pdf(data: bytes) -> str:
    text = _read(_pdf, data, "PDF")
    if not text.strip():
        raise Unreadable("is a PDF with no text in it, such as a scan, and I cannot see pictures. Send it as text.")
    return text


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise Unreadable(f"has more than the limit of {MAX_CHARACTERS:,} characters. Send the part that matters.")


def _read(reader: Reader, data: bytes, what: str) -> str:
    lines, length = [], -1
    try:
        for line in reader(data):
            check_length(length := length + len(line) + 1)
            lines.append(line)
    except Unreadable:
        raise
    except Exception:  # A damaged document can fail anywhere in several libraries.
        raise damaged(what) from None
    return "\n".join(lines)


def _word(data: bytes) -> Iterator[str]:
    import docx

    document = docx.Document(io.BytesIO(data))
    # A letterhead has the address and the phone number.
    margins = [one.target_part for one in document.part.rels.values() if one.reltype.endswith(("/header", "/footer"))]
    for part in (document.part, *margins):
        yield from _blocks(part.element)


def _blocks(element: Any) -> Iterator[str]:
    """python-docx's own reading leaves out tracked insertions, content controls, text boxes and nested tables."""
    for child in element:
        tag = _tag(child)
        if tag == "p":
            yield "".join(_letters(child))
        elif tag == "tr":
            yield " | ".join(" ".join(_blocks(cell)) for cell in child if _tag(cell) in ("tc", "sdt"))
        else:
            yield from _blocks(child)


def _letters(element: Any) -> Iterator[str]:
    for child in element:
        tag = _tag(child)
        if tag == "t":
            yield child.text or ""
        elif tag not in ("pPr", "del", "moveFrom", "Fallback"):
            yield {"tab": "\t", "br": "\n", "cr": "\n", "p": "\n", "noBreakHyphen": "-"}.get(tag, "")
            yield from _letters(child)


def _tag(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _excel(data: bytes) -> Iterator[str]:
    import openpyxl

    # It warns of each feature that saving would lose.
    warnings.filterwarnings("ignore", module="openpyxl")
    book, cells = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False), 0
    for sheet in (one for one in book.worksheets if one.sheet_state == "visible"):
        # Some programs state a wrong extent, which would cut the sheet short.
        sheet.reset_dimensions()
        heading = [f"Sheet: {sheet.title}"]
        for row in sheet.iter_rows():
            if (cells := cells + max(len(row), 1)) > MAX_CELLS:
                raise Unreadable(f"has more than the limit of {MAX_CELLS:,} cells. Send the part that matters.")
            if line := " | ".join(_shown(cell.value, cell.number_format or "") for cell in row).rstrip(" |"):
                yield from (*heading, line)
                heading = []


def _shown(value: object, form: str) -> str:
    """As the spreadsheet shows it, since a price's currency and rounding are only in its format."""
    if isinstance(value, datetime):
        return value.isoformat(" ", "minutes").removesuffix(" 00:00")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else " ".join(str(value).split())
    form = re.sub(r"\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].", lambda found: found[1] or "", form.partition(";")[0])
    number, digits = Decimal(f"{value * (100 if '%' in form else 1):.15g}"), re.search(r"[#0,]*0(?:\.(0+))?", form)
    if not digits or re.search(r"[eE][+-]|\.0*#|\?/", form):
        return f"{value:.15g}"
    rounded = number.quantize(Decimal(10) ** -len(digits[1] or ""), ROUND_HALF_UP) if abs(number) < 10**15 else number
    before, after = (re.sub(r'["\\]', "", part) for part in (form[: digits.start()], form[digits.end() :]))
    if re.search("[0#]", before + after):
        return f"{value:.15g}"
    return f"{before}{f'{rounded:f}'.zfill(digits[0].partition('.')[0].count('0'))}{after}".strip()


def _pdf(data: bytes) -> Iterator[str]:
    import pypdf

    # It warns of each flaw that it gets past, quoting the file.
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    deadline = time.monotonic() + MAX_SECONDS

    def in_time(*_: object) -> None:
        if time.monotonic() > deadline:
            raise Unreadable(f"takes longer to read than the limit of {MAX_SECONDS:g} seconds. Send it as text.")

    with pypdf.apply_configuration(zlib_maximum_output_length=_MAX_STREAM_BYTES):
        reader = pypdf.PdfReader(io.BytesIO(data))
        if reader.is_encrypted and not reader.decrypt(""):
            raise Unreadable("is locked with a password. Send a copy that has none.")
        if len(reader.pages) > MAX_PAGES:
            raise Unreadable(f"has {len(reader.pages):,} pages, and the limit is {MAX_PAGES}. Send those that matter.")
        for page in reader.pages:
            yield page.extract_text(visitor_operand_before=in_time)
            in_time()
