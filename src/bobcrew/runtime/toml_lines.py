"""Where things stand in a TOML text, which may be broken. Parsers keep no lines for values, and stop at a fault."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

Keys = tuple[str | int, ...]

_DEEPEST = 8

TOKEN = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\[^\n]|[^"\\\n])*"?|'[^'\n]*'?|#[^\n]*|[^\s"'#\[\]{},=]+|\S|\n''',
    re.DOTALL,
)
_KEY = r"""(?:[\w-]+|"[^"\n]*"|'[^'\n]*')"""
_DOTTED = rf"[ \t]*({_KEY}(?:[ \t]*\.[ \t]*{_KEY})*)[ \t]*"
_HEADER = re.compile(rf"[ \t]*\[(\[?){_DOTTED}\]\]?[ \t]*(?:#.*)?$", re.MULTILINE)
_ASSIGNMENT = re.compile(rf"{_DOTTED}=")
_NEXT_KEY = re.compile(rf"{_DOTTED}[=:]")
_WINDOWS_PATH = re.compile(
    r"""[ "](?:[A-Za-z]:|\.\.?)\\[a-z]\w|\w\\[bf]\w|\w\\[enrt][\w-]*(?:\\[a-z]|/|\.(?:bat|cmd|exe|ps1)\b)"""
)


@dataclass(frozen=True)
class Statement:
    """A table's header, or a key with its value, or lines that are neither."""

    line: int
    text: str
    closed: bool
    """Whether each bracket that it opens is closed."""

    @property
    def last(self) -> int:
        return self.line + self.text.count("\n")

    @property
    def header(self) -> tuple[str, ...]:
        return _split(found[2]) if (found := _HEADER.match(self.text)) else ()

    @property
    def key(self) -> tuple[str, ...]:
        return _split(found[1]) if (found := _ASSIGNMENT.match(self.text)) else ()


def statements(text: str) -> Iterator[Statement]:
    start, line, first, opened = None, 1, 1, list[str]()
    for token in TOKEN.finditer(text):
        word = token[0]
        if start is None and word[0] not in "#\n":
            start, first = text.rfind("\n", 0, token.start()) + 1, line
        if word in ("[", "{"):
            opened.append(word)
        elif word in ("]", "}"):
            del opened[-1:]
        elif word == "\n" and start is not None and (not opened or _begins_another(text, token.end(), opened[-1])):
            yield Statement(first, text[start : token.start()], not opened)
            start, opened = None, []
        line += word.count("\n")
    if start is not None:
        yield Statement(first, text[start:].rstrip("\n"), not opened)


def line_of(text: str, keys: Sequence[str | int]) -> int | None:
    """The line of the innermost of `keys` that is written. Those that are not, such as a type's name, are passed."""
    lines, found = dict[Keys, int](), Keys()
    for path, line, _ in _places(text):
        for depth in range(len(path)):
            lines.setdefault(path[: depth + 1], line)
    for key in keys:
        found = (*found, key) if (*found, key) in lines else found
    return lines.get(found)


def repeated(text: str) -> tuple[int, int] | None:
    """The lines of the first key or table that is given twice."""
    seen = dict[Keys, int]()
    for path, line, defines in _places(text):
        if defines and path in seen:
            return seen[path], line
        if defines:
            seen[path] = line
    return None


def windows_path(text: str) -> int | None:
    """The first line with a path in double quotes whose backslashes would be read as a tab or the like."""
    for token in TOKEN.finditer(text):
        if token[0][0] == '"' and not token[0].startswith('"""') and _is_windows_path(token[0]):
            return text.count("\n", 0, token.start()) + 1
    return None


def _is_windows_path(quoted: str) -> bool:
    # A command such as printf has real line breaks in quotes of its own.
    return bool(_WINDOWS_PATH.search(re.sub(r"""\\\\|'[^']*'|\\".*?\\\"""", "_", quoted)))


def _begins_another(text: str, start: int, inside: str) -> bool:
    header = _HEADER.match(text, start)
    return bool(header and header[2][0].isalpha()) or (inside == "[" and bool(_NEXT_KEY.match(text, start)))


def _split(dotted: str) -> tuple[str, ...]:
    return tuple(key.strip("\"'") for key in re.findall(_KEY, dotted))


def _places(text: str) -> Iterator[tuple[Keys, int, bool]]:
    """Each table, key and list item with its line, and whether that is where it is defined."""
    table, counts = Keys(), Counter[Keys]()
    for statement in statements(text):
        if table_name := statement.header:
            table = table_name
            if statement.text.lstrip().startswith("[["):
                yield table, statement.line, not counts[table]
                counts[table] += 1
                table = (*table, counts[table] - 1)
            yield table, statement.line, True
        elif statement.key:
            yield (*table, *statement.key), statement.line, True
            yield from (((*table, *statement.key, *keys), line, False) for keys, line in _inside(statement))


def _inside(statement: Statement) -> Iterator[tuple[Keys, int]]:
    line, path = statement.line, list[str | int]()
    for word in TOKEN.findall(statement.text):
        if path and word[0] not in "#\n,=]}":
            path[-1] = word.strip("\"'") if path[-1] == "" else path[-1]
            yield tuple(path[:_DEEPEST]), line
        if word in ("[", "{"):
            path.append(0 if word == "[" else "")
        elif word in ("]", "}"):
            del path[-1:]
        elif word == "," and path:
            path[-1] = path[-1] + 1 if isinstance(path[-1], int) else ""
        line += word.count("\n")
