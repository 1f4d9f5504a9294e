"""How big a codebase is and how it is divided, from one commit. The checkout plays no part."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from bobcrew.workshops.software import committed
from bobcrew.workshops.software.git import git

COUNTED_FILES, COUNTED_BYTES = 2000, 20_000_000
"""Past either, lines are counted in an even sample of the files, and estimated for the rest from their sizes."""
LARGEST_SOURCE_BYTES = 1_000_000
"""A larger file is taken for data or a program's output."""
MOSTLY = 0.8
"""A folder that holds this share of the source is looked into for the modules, as `src` would be."""

_ENDINGS = {
    "Python": "py",
    "JavaScript": "js mjs cjs jsx",
    "TypeScript": "ts mts cts tsx",
    "Vue": "vue",
    "Svelte": "svelte",
    "Go": "go",
    "Rust": "rs",
    "Java": "java",
    "Kotlin": "kt",
    "Scala": "scala",
    "C": "c h",
    "C++": "cc cpp cxx hh hpp",
    "C#": "cs",
    "Objective-C": "mm",
    "Swift": "swift",
    "Ruby": "rb",
    "PHP": "php",
    "Perl": "pl pm",
    "Lua": "lua",
    "Elixir": "ex exs",
    "Erlang": "erl",
    "Haskell": "hs",
    "OCaml": "ml",
    "Clojure": "clj",
    "Dart": "dart",
    "R": "r",
    "Julia": "jl",
    "Zig": "zig",
    "Fortran": "f90",
    "Shell": "sh bash zsh",
    "PowerShell": "ps1",
    "SQL": "sql",
    "Terraform": "tf",
    "HTML": "html htm",
    "CSS": "css scss sass less",
}
_LANGUAGES = {ending: language for language, endings in _ENDINGS.items() for ending in endings.split()}
_FOREIGN_FOLDER = re.compile(
    r"(?:^|/)(?:node_modules|bower_components|_?vendor(?:ed)?|third[-_]?party|site-packages|\.?venv|\.yarn|Pods|"
    r"dist|_*generated_*|\.next)/|^(?:build|target|out|coverage|docs/_build)/"
)
_FOREIGN_NAME = re.compile(r"[.-](?:min|bundle|generated|gen|pb|g)\.\w+$|_pb2(?:_grpc)?\.py$")
_TEST_FOLDER = re.compile(r"(?:^|/)(?:tests?|specs?|__tests__|testdata|e2e)/", re.IGNORECASE)
_TEST_NAME = re.compile(r"(?:^|[._-])(?:tests?|spec)\.\w+$|^test[_-]|^conftest\.py$|[a-z]Tests?\.\w+$")


class File(NamedTuple):
    path: str
    id: str
    size: int
    language: str | None
    """None unless it is the project's own code, which vendored and generated files are not."""
    test: bool
    foreign: bool
    """Whether its path shows it to be vendored or generated."""

    @property
    def blob(self) -> committed.Entry:
        return committed.Entry(self.id, "blob", self.size)


@dataclass(frozen=True, kw_only=True)
class Measures:
    files: int
    """Of the project's own code, tests included."""
    lines: int
    estimated: bool
    """Whether `lines` and `languages` rest on a sample."""
    languages: dict[str, int]
    """Lines by language, the most first."""
    test_files: int
    modules: tuple[str, ...]
    """The folders and files into which the code first divides, without the tests."""


def measure(root: Path, commit: str | None) -> Measures:
    """`commit` is None in a repository that has none."""
    code = [file for file in listing(root, commit) if file.language] if commit else []
    counted = spread(code, COUNTED_FILES, COUNTED_BYTES)
    contents = committed.contents(root, (file.blob for file in counted))
    return measures_of(code, {file.path: count_lines(contents[file.blob]) for file in counted})


def measures_of(code: Sequence[File], counted: dict[str, int]) -> Measures:
    """`counted` gives the lines of the files that were read."""
    lines, languages = lines_by_file(code, counted), Counter[str]()
    for file in code:
        languages[str(file.language)] += lines[file.path]
    return Measures(
        files=len(code),
        lines=languages.total(),
        estimated=any(file.path not in counted for file in code),
        languages=dict(languages.most_common()),
        test_files=sum(file.test for file in code),
        modules=modules([file.path for file in code if not file.test]),
    )


def lines_by_file(code: Sequence[File], counted: dict[str, int]) -> dict[str, int]:
    density = sum(counted.values()) / max(sum(file.size for file in code if file.path in counted), 1)
    return {file.path: counted.get(file.path, round(file.size * density)) for file in code}


def listing(root: Path, commit: str) -> list[File]:
    """The commit's files, without links, submodules and those whose names cannot be written on a line."""
    files, folders = [], dict[str, tuple[bool, bool]]()
    for entry in git(root, "ls-tree", "-r", "-l", "-z", "--full-tree", commit).split("\0")[:-1]:
        facts, _, path = entry.partition("\t")
        mode, _, blob, size = facts.split()
        if not (mode.startswith("100") and size.isdigit() and path.isprintable()):
            continue
        folder, _, name = path.rpartition("/")
        if folder not in folders:
            folders[folder] = bool(_FOREIGN_FOLDER.search(f"{folder}/")), bool(_TEST_FOLDER.search(f"{folder}/"))
        foreign = folders[folder][0] or bool(_FOREIGN_NAME.search(name))
        own = not foreign and int(size) <= LARGEST_SOURCE_BYTES
        test = folders[folder][1] or bool(_TEST_NAME.search(name))
        files.append(File(path, blob, int(size), language_of(name) if own else None, test, foreign))
    return files


def language_of(path: str) -> str | None:
    stem, _, ending = path.rpartition(".")
    return _LANGUAGES.get(ending.lower()) if stem else None


def spread(files: Sequence[File], most: int, most_bytes: int) -> list[File]:
    """All of `files` if they are within both limits, or else an even sample that is."""
    share = max(-(-len(files) // most), -(-sum(file.size for file in files) // most_bytes), 1)
    chosen, left = [], most_bytes
    for file in files[::share]:
        if file.size <= left:
            chosen.append(file)
            left -= file.size
    return chosen


def count_lines(data: bytes) -> int:
    return data.count(b"\n") + (not data.endswith((b"\n", b"\n\0")) and bool(data))


def modules(paths: Sequence[str]) -> tuple[str, ...]:
    """Where `paths` first divide, the fullest first. A folder's name ends in a slash."""
    prefix = ""
    while True:
        inside = (path.removeprefix(prefix).partition("/") for path in paths if path.startswith(prefix))
        parts = Counter(name + slash for name, slash, _ in inside)
        fullest = parts.most_common(1)
        if not (fullest and fullest[0][0].endswith("/") and fullest[0][1] >= MOSTLY * parts.total()):
            return tuple(prefix + name for name, _ in parts.most_common())
        prefix += fullest[0][0]
