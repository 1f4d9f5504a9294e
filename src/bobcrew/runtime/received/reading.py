"""Judges a file by its content, whatever it is called."""

import codecs
import re
import unicodedata
import zlib
from dataclasses import dataclass

from bobcrew.runtime import artifacts, files, secrets
from bobcrew.runtime.artifacts import Artifact
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.received import documents, names, pictures
from bobcrew.runtime.received.kinds import Kind, Received, Unreadable, damaged, foreign
from bobcrew.runtime.store.database import Store

MAX_STRAY_CODES = 3
"""A text may have so many control codes, which exports leave behind."""
_GLANCE = 8192
_MOST_BYTES_A_CHARACTER = 4
_FOREIGN = {
    rb"(?s).{4}ftyp(?:hei|hev|mif1|avif)|II\*\0|MM\0\*|8BPS\0|\0\0\x01\0": "a picture in a less usual format",
    rb"(?s)OggS\0|ID3[\2-\4]|fLaC\0|#!AMR|RIFF.{4}WAVE|\xff[\xe2\xe3\xf1-\xf3\xf9-\xfb]|.{4}ftypM4A": "a recording",
    rb"(?s)\0.{3}ftyp|\x1aE\xdf\xa3|RIFF.{4}AVI |FLV\x01|\0\0\x01[\xb3\xba]": "a video or a recording",
    rb"(?s)\x7fELF|MZ.{0,62}\0|\xcf\xfa\xed\xfe|\xca\xfe\xba\xbe|\0asm": "a program",
    rb"\xd0\xcf\x11\xe0|\{\\rtf": "an older or a locked kind of Office file",
    rb"Rar!\x1a|7z\xbc\xaf|\xfd7zXZ|BZh\d1AY": "an archive",
}
_PACKED = (b"\x1f\x8b", b"\x78\x01", b"\x78\x9c", b"\x78\xda")
_NBT = re.compile(rb"\n\0[\0-\xff][^\0]{0,255}?[\1-\x0c]\0[\1-\x40][A-Za-z_]")
"""A root with its name, and the start of its first member."""
_SCHEMATIC_ENDINGS = (".schem", ".schematic", ".litematic", ".nbt")
_CONTROL = re.compile(r"[\0-\b\x0e-\x19\x1c-\x1f]")
_SVG = re.compile(r"(?:\s|<\?[^>]*+>|<!--.*?-->|<!DOCTYPE(?:[^>\[]|\[[^\]]*+\])*+>)*+<svg[\s>]", re.DOTALL)
_BLUEPRINT = (
    r"\A\s*(?:\{|//|```)",
    r'"steps"\s*:',
    r'"(?:op|component)"\s*:',
    r'"(?:block|palette|at|start)"\s*:',
)
_ANOTHER_SCRIPT = re.compile(rb"[\x80-\xff]{4}|\0")
_ENCODINGS = ["cp1251", "cp1253", "cp1255", "cp1256", "cp932", "gb18030", "big5", "cp949", "utf_16", "utf_32"]


@dataclass(frozen=True)
class Reading:
    name: str
    """Safe, and with an ending that tells no lie about a picture or a document."""
    kind: Kind
    text: str = ""


def read(name: str, data: bytes) -> Reading:
    """`BadInput` has the words for the sender."""
    name = names.safe(name)
    try:
        reading = _read(name, data)
        if reading.kind is Kind.TEXT and not reading.text.strip():
            raise Unreadable("is empty. Check the file, and send it again.")
    except Unreadable as fault:
        raise BadInput(f"{name} {fault}") from None
    return reading


def opened(store: Store, file: Artifact, message: int) -> Received:
    """A stored file, with its text stored beside it."""
    reading = read(file.name, artifacts.read(store, file))
    text = secrets.redact(unicodedata.normalize("NFC", reading.text)).replace("\0", "").encode(errors="replace")
    kept = artifacts.keep(store, f"{reading.name}.txt", text) if text else None
    return Received(
        hash=file.hash, name=reading.name, kind=reading.kind, text=kept, characters=len(text.decode()), message=message
    )


def _read(name: str, data: bytes) -> Reading:
    if data.startswith(b"PK\3\4"):
        text, ending = documents.of_archive(data)
        return Reading(names.ending_in(name, (ending,)), Kind.TEXT, text)
    if data[:_GLANCE].removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"%PDF-"):
        return Reading(names.ending_in(name, (".pdf",)), Kind.TEXT, documents.of_pdf(data))
    if _NBT.match(_unpacked(_unpacked(data[:_GLANCE]))):
        return Reading(names.ending_in(name, _SCHEMATIC_ENDINGS), Kind.SCHEMATIC)
    if endings := pictures.endings_of(data):
        return Reading(names.ending_in(name, endings), Kind.PICTURE)
    for start, what in _FOREIGN.items():
        if re.match(start, data):
            raise foreign(what)
    if data.startswith(_PACKED):
        raise foreign("an archive")
    return _as_text(name, data)


def _as_text(name: str, data: bytes) -> Reading:
    start = _decoded(data[:_GLANCE] if len(data) > documents.MAX_CHARACTERS * _MOST_BYTES_A_CHARACTER else data)
    if len(_CONTROL.findall(start)) > MAX_STRAY_CODES:
        raise foreign("a kind of file")
    if _SVG.match(start):
        pictures.check_drawing(files.decode(data))
        return Reading(names.ending_in(name, (pictures.SVG,)), Kind.PICTURE)
    if all(re.search(sign, start) for sign in _BLUEPRINT):
        return Reading(names.ending_in(name, (".json",)), Kind.SCHEMATIC)
    documents.check_length(max(len(start), len(data) // _MOST_BYTES_A_CHARACTER + 1))
    return Reading(name, Kind.TEXT, start)


def _decoded(data: bytes) -> str:
    """A detector often misjudges Western text, which has few accents, so it is asked only about other scripts."""
    text = files.decode(data)
    if text.count("\0") <= MAX_STRAY_CODES and (
        data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or _is_utf8(data)
    ):
        return text
    if not _ANOTHER_SCRIPT.search(data):
        return text
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=[*_ENCODINGS, "utf_16_le", "utf_16_be"]).best()
    return files.decode(str(best).encode()) if best else text


def _is_utf8(data: bytes) -> bool:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(data)
    except UnicodeDecodeError:
        return False
    return True


def _unpacked(start: bytes) -> bytes:
    """No more than a glance of it, however much it holds."""
    if not start.startswith(_PACKED):
        return start
    try:
        return zlib.decompressobj(wbits=32 + 15).decompress(start, _GLANCE)
    except zlib.error:
        raise damaged("archive or schematic") from None
