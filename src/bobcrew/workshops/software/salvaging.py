"""Makes a configuration that loads out of one that does not, keeping all that can be read. It writes nothing."""

import difflib
import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import tomlkit
from pydantic import ValidationError

from bobcrew.runtime import files, toml_lines
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.toml_lines import Statement
from bobcrew.workshops.software.config import CONFIG, TABLES, Config

LIKENESS = 0.75
"""A misspelt key is corrected if exactly one setting is at least this like it."""
GUARDS = ("checks", "protected", "add_only")
_LISTS = (*GUARDS, "copy_files", "paths", "allow", "deny", "writable")
_TYPED = str.maketrans("\u201c\u201d\u201e\u2018\u2019\u00a0", '"""\'\' ', "\u200b\ufeff")
_MAY_BE_CHECKS = re.compile(r"^$|che|test|command", re.IGNORECASE)
_LOOSE = re.compile(r"\s*([\w-]+)\s*[=:]\s*(.*)", re.DOTALL)


@dataclass
class _Setting:
    value: Any = None
    statements: list[Statement] = field(default_factory=list)
    rewritten: bool = False


@dataclass(frozen=True)
class Salvage:
    text: str
    lost: dict[int, str]
    """By line, the settings that are now wholly or partly a comment. The name is empty where it cannot be told."""


def salvage(text: str, fallback: Config) -> Salvage:
    """`fallback` gives the checks and guarded paths that `text` seems to have had, and that cannot be read."""
    settings, lost, dropped = dict[str, _Setting](), dict[int, str](), list[Statement]()
    suspects = list[int]()
    for written, value, sources, clean in _read(text, lost):
        name = _spelt(written, Config.model_fields)
        kept, whole = _valid_part(name, value) if name and value is not None else (None, False)
        if not whole or (name in settings and name not in _LISTS):
            lost[sources[0].line] = name or "protected" * ("protect" in written.lower())
        if name is None or kept is None or (name in settings and name not in _LISTS):
            dropped += sources
            suspects += [sources[0].line] * (name is None and bool(_MAY_BE_CHECKS.search(written)))
            continue
        setting = settings.setdefault(name, _Setting())
        tables = all(each[0].text.lstrip().startswith("[[") for each in (sources, setting.statements or sources))
        setting.rewritten |= not (clean and whole and name == written) or (setting.value is not None and not tables)
        setting.rewritten |= kept != value and (name != "checks" or kept != [value])
        setting.value = [*setting.value, *(i for i in kept if i not in setting.value)] if setting.value else kept
        setting.statements += sources
    if suspects and "checks" not in (*settings, *lost.values()):
        lost[suspects[0]] = "checks"
    for name in GUARDS:
        if name in lost.values() and not (setting := settings.setdefault(name, _Setting())).value:
            setting.value, setting.rewritten = fallback.model_dump(mode="json", exclude_none=True)[name], True
    if fallback.setup and "checks" in lost.values() and "setup" not in settings:
        settings["setup"] = _Setting(fallback.setup, rewritten=True)
    return Salvage(_rendered(text, settings, dropped), lost)


def _read(text: str, lost: dict[int, str]) -> Iterator[tuple[str, Any, list[Statement], bool]]:
    """Each top-level key or table: its name, its value if any is legible, its lines, and whether it is sound."""
    blocks: list[list[Statement]] = []
    for statement in toml_lines.statements(text):
        if blocks and blocks[-1][0].header and not statement.header:
            blocks[-1].append(statement)
        else:
            blocks.append([statement])
    for first, *body in blocks:
        if not first.header:
            key, value, clean = _pair(first)
            yield key, value, [first], clean
            continue
        written, table, own, sound = ".".join(first.header), {}, [first], _parsed(first.text) is not None
        name = _spelt(written, TABLES)
        for statement in body:
            key, value, clean = _pair(statement)
            if key in Config.model_fields:
                yield key, value, [statement], False
                continue
            if value is None or key in table:
                lost[statement.line], clean = name or "", False
            else:
                table[key] = value
            own.append(statement)
            sound &= clean
        listed = first.text.lstrip().startswith("[[")
        yield written, table if name else None, own, sound and not (listed and name != "checks")


def _pair(statement: Statement) -> tuple[str, Any, bool]:
    typed = statement.text.translate(_TYPED)
    for text in (statement.text, typed, typed.replace("\\", "\\\\")):
        if parsed := _parsed(text):
            return *next(iter(parsed.items())), text == statement.text
    if not (loose := _LOOSE.fullmatch(typed)):
        return "", None, False
    key, rest = loose[1], loose[2].strip()
    words = [word for word in toml_lines.TOKEN.findall(rest) if word[0] not in "#\n"]
    items = ", ".join(word for word in words if word not in "[],")
    lists = (f"{rest}\n]", f"[{items}]") if items else ()
    for value in (rest, rest.lower() if rest.isalpha() else rest, *lists):
        if parsed := _parsed(f"{key} = {value}") or _parsed(f"{key} = {value}".replace("\\", "\\\\")):
            return key, parsed[key], False
    # Words without their quotes are taken for a command only if they start with a program.
    bare = re.fullmatch(r"""\[?\s*"?([^\[\]{}"'#,\n]+?)"?\s*\]?""", rest)
    named = bare and (key in ("agent", "forge") or any(map(shutil.which, bare[1].split()[:1])))
    return key, bare[1] if bare and named else None, False


def _parsed(text: str) -> dict[str, Any] | None:
    with suppress(BadInput):
        return files.parse_toml(text, CONFIG).unwrap()
    return None


def _spelt(key: str, known: Collection[str]) -> str | None:
    plain = key.lower().replace("-", "_")
    near = [plain] if plain in known else difflib.get_close_matches(plain, known, cutoff=LIKENESS)
    return near[0] if len(near) == 1 else None


def _valid_part(name: str, value: Any) -> tuple[Any, bool]:
    """As much of the value as is valid, or None; and whether that is all of it."""
    if name not in _LISTS:
        kept = _valid_table(name, value) if name in TABLES and isinstance(value, dict) else value
        return (kept, _size(kept) == _size(value)) if _is_valid(name, kept) else (None, False)
    given = value if isinstance(value, list) else [value]
    items = [_valid_table(name, item) if name in TABLES and isinstance(item, dict) else item for item in given]
    valid = [item for item in items if _is_valid(name, [item])]
    return valid if valid or not given else None, _size(valid) == _size(given)


def _size(value: Any) -> int:
    inner = value.values() if isinstance(value, dict) else value
    return sum(map(_size, inner)) if isinstance(value, dict | list) else 1


def _valid_table(name: str, table: dict[str, Any]) -> dict[str, Any]:
    kept, needed = dict[str, Any](), {"run": "true"} if name == "checks" else {}
    for written, value in table.items():
        if (key := _spelt(written, TABLES[name].model_fields)) and key not in kept:
            value = [value] if key in _LISTS and isinstance(value, str) else value
            kept |= {key: value} if _is_valid(name, needed | {key: value}) else {}
    return kept


def _is_valid(name: str, value: Any) -> bool:
    try:
        Config.model_validate({name: value})
    except ValidationError:
        return False
    return True


def _rendered(text: str, settings: dict[str, _Setting], dropped: list[Statement]) -> str:
    rows = text.removesuffix("\n").split("\n")
    tables = next((each.line for each in toml_lines.statements(text) if each.header), len(rows) + 1)
    added: dict[int, list[str]] = {}
    for name, setting in settings.items():
        if setting.rewritten:
            dropped = [*dropped, *setting.statements]
            # A key below a table's header would belong to that table.
            after = min([tables - 1, *(statement.last for statement in setting.statements)])
            added.setdefault(after, []).append(f"{name} = {_inline(setting.value)}")
    commented = {line for statement in dropped for line in range(statement.line, statement.last + 1)}
    lines = added.get(0, [])
    for number, row in enumerate(rows, start=1):
        is_comment = row.lstrip().startswith(("#", "\u00a0")) or not row.strip()
        lines += [f"# {row}" if number in commented and not is_comment else row, *added.get(number, [])]
    return "\n".join(lines) + "\n"


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_inline(inner)}" for key, inner in value.items()) + " }"
    return f"[{', '.join(map(_inline, value))}]" if isinstance(value, list) else tomlkit.item(value).as_string()
