"""Reading the files that people save, and writing without losing any."""

import codecs
import difflib
import hashlib
import os
import re
import stat
import uuid
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError

from bobcrew.runtime import toml_lines
from bobcrew.runtime.errors import BadInput

MAX_TOML_BYTES = 1_000_000
_BACKSLASHES = "Put the text in single quotes, as in 'C:\\tools', or write / for each backslash."


def decode(data: bytes) -> str:
    """Text from a file as any common editor saves it."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> tomlkit.TOMLDocument:
    """The document at `path`, with its comments; an empty one if there is no file."""
    return parse_toml(read_settings(path), path)


def read_settings(path: Path) -> str:
    """The text of a settings file; empty if there is none."""
    try:
        # Opening a named pipe would wait for ever.
        if not stat.S_ISREG(path.stat().st_mode) and not path.is_char_device():
            raise BadInput(f"Cannot read {path}: it is not a file. Move it away.")
        with path.open("rb") as file:
            data = file.read(MAX_TOML_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error
    if len(data) > MAX_TOML_BYTES:
        raise BadInput(f"{path} is over {MAX_TOML_BYTES:,} bytes, too large for a settings file. Shorten it.")
    # Joining two files leaves the second's byte-order mark at the start of a line.
    return decode(data).replace("\n\ufeff", "\n").removeprefix("\ufeff")


def parse_toml(text: str, path: Path) -> tomlkit.TOMLDocument:
    try:
        document = tomlkit.parse(text)
    except (TOMLKitError, RecursionError, ValueError) as error:
        raise BadInput(f"{path} is not valid TOML: {_fault(text, error)}") from error
    if line := toml_lines.windows_path(text):
        raise BadInput(f"{path} has a path on line {line} that would be misread. {_BACKSLASHES}")
    return document


def on_line(text: str, keys: Sequence[str | int]) -> str:
    """Words that say where a setting stands, to follow its name."""
    return f" on line {line}" if (line := toml_lines.line_of(text, keys)) else ""


def refuse_unknown_keys(
    values: Mapping[str, object], known: Collection[str], path: Path, text: str, within: Sequence[str | int] = ()
) -> None:
    """`values` is the table of `text` that the keys `within` lead to."""
    table = "".join(f"{key}." for key in within if isinstance(key, str))
    for key in values:
        if key not in known:
            near = difflib.get_close_matches(key.lower(), known, n=1)
            advice = f"Did you mean '{table}{near[0]}'?" if near else f"The settings are: {', '.join(sorted(known))}."
            raise BadInput(f"{path} has an unknown setting, '{table}{key}'{on_line(text, (*within, key))}. {advice}")


def _fault(text: str, error: Exception) -> str:
    """tomlkit gives the line at which it noticed, which can be well past the one to correct."""
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        return f"line {line} is not text. Save the file as UTF-8."
    noticed = getattr(error, "line", None) or text.count("\n") + 1
    if (twice := toml_lines.repeated(text)) and twice[1] <= noticed:
        return f"line {twice[1]} sets again what an earlier one (number {twice[0]}) has set. Keep one of them."
    begun = [statement for statement in toml_lines.statements(text) if statement.line <= noticed]
    faulty = next((statement for statement in begun if not _parses(statement.text)), None)
    cause = re.sub(r"\.? at line \d+ col \d+$", "", str(error)).rstrip(".")
    if faulty is None:
        return f"{cause}, at line {noticed}. Correct that line."
    line = min(noticed, faulty.last) if hasattr(error, "line") else faulty.line
    written = text.split("\n")[line - 1]
    if re.search("[\u2018\u2019\u201c-\u201e]", written):
        return f"line {line} has curly quotes. Type straight ones."
    if "\\" in written and _parses(faulty.text.replace("\\", "/")):
        return f"line {line} has a backslash between double quotes. {_BACKSLASHES}"
    if any(re.fullmatch(r"\"(?:\\.|[^\"\\])*|'[^']*", word) for word in toml_lines.TOKEN.findall(written)):
        return f"line {line} opens a quote that is never closed. Close it."
    if not faulty.closed:
        return f"line {faulty.line} opens a bracket that is never closed. Close it."
    return f"{cause}, at line {line}. Correct that line."


def _parses(text: str) -> bool:
    try:
        tomlkit.parse(text)
    except (TOMLKitError, RecursionError, ValueError):
        return False
    return True


def write(path: Path, data: bytes | Iterable[bytes], *, backups: Path | None = None, mode: int = 0o666) -> Path | None:
    """Write all of `data` or none of it. Returns where in `backups` the file's earlier content is kept."""
    kept = None
    path = path.resolve()
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        if backups and path.exists() and (old := path.read_bytes()) != data:
            kept = backups / hashlib.sha256(old).hexdigest()[:12] / path.name
            write(kept, old, mode=0o600)
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                file.writelines([data] if isinstance(data, bytes) else data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}. Check the path, permissions and free space.") from error
    return kept
