"""Which of a project's files import which, in Python, JavaScript, TypeScript and Go. Pure."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from bobcrew.workshops.software.discovery.findings import Manifest
from bobcrew.workshops.software.measuring import File

_SCRIPTS = ("JavaScript", "TypeScript", "Vue", "Svelte")
TRACED = ("Python", "Go", *_SCRIPTS)

_PYTHON = re.compile(
    r"^[ \t]*(?:from +(\.*)([\w.]*) +import +(\([^)]{0,2000}|[\w ,*]+)|import +([\w., ]+))", re.MULTILINE
)
_SCRIPT = re.compile(r"""(?:from|import|require) ?\(? ?["']([^"'\s]{1,200})["']""")
_GO = re.compile(r'^(?:import +|\t)(?:[\w.]+ +)?"([^"\s]+)"$', re.MULTILINE)
_SCRIPT_ENDING = re.compile(r"\.(?:[cm]?[jt]sx?|vue|svelte)$")


class Import(NamedTuple):
    source: str
    line: int
    target: str


def traced(files: Sequence[File], texts: Mapping[str, str], manifests: Sequence[Manifest]) -> list[Import]:
    """Each pair of files once, at its first line."""
    index, found = _Index(files, manifests), dict[tuple[str, str], Import]()
    for file in files:
        if file.language in TRACED and (text := texts.get(file.path)):
            finder = index.python if file.language == "Python" else index.go if file.language == "Go" else index.script
            line, counted = 1, 0
            for place, target in finder(file.path, text):
                line, counted = line + text.count("\n", counted, place), place
                if target and target != file.path:
                    found.setdefault((file.path, target), Import(file.path, line, target))
    return list(found.values())


class _Index:
    def __init__(self, files: Sequence[File], manifests: Sequence[Manifest]) -> None:
        python = [file.path for file in files if file.language == "Python"]
        self._modules = {path.removesuffix(".py").removesuffix("/__init__"): path for path in python}
        packages = {posixpath.dirname(path) for path in python if path.endswith("/__init__.py")}
        self._packages = packages
        self._homes = {
            posixpath.basename(p): posixpath.dirname(p)
            for p in sorted(packages, key=len, reverse=True)
            if posixpath.dirname(p) not in packages
        }
        self._scripts = {_SCRIPT_ENDING.sub("", f.path): f.path for f in files if f.language in _SCRIPTS}
        self._go = {posixpath.dirname(f.path): f.path for f in files if f.language == "Go" and not f.test}
        self._named = {manifest.name: posixpath.dirname(manifest.path) for manifest in manifests if manifest.name}

    def python(self, path: str, text: str) -> Iterator[tuple[int, str | None]]:
        folder = posixpath.dirname(path)
        for match in _PYTHON.finditer(text):
            dots, module, members, plain = match.groups(default="")
            for name in (piece.split()[0] for piece in (members.lstrip("(") or plain).split(",") if piece.strip()):
                parts = [part for part in f"{module}.{name}".split(".") if part]
                if dots:
                    roots = [posixpath.normpath(posixpath.join(folder, *[".."] * (len(dots) - 1)))]
                else:
                    beside = [folder] * (folder not in self._packages)
                    roots = [*beside, self._homes.get(parts[0], "") if parts else "", "src"]
                tried = (parts, parts[:-1]) if members else (parts,)
                places = (posixpath.normpath(posixpath.join(root, *each)) for root in roots for each in tried)
                yield match.start(), next(filter(None, map(self._modules.get, places)), None)

    def script(self, path: str, text: str) -> Iterator[tuple[int, str | None]]:
        for match in _SCRIPT.finditer(text):
            if match[1].startswith("."):
                place = posixpath.join(posixpath.dirname(path), match[1])
            elif match[1].startswith(("@/", "~/")):
                place = f"{path.partition('src/')[0] if 'src/' in path else ''}src/{match[1][2:]}"
            elif match[1] in self._named:
                place = self._named[match[1]]
            else:
                continue
            stem = _SCRIPT_ENDING.sub("", place) or "."
            places = (posixpath.normpath(stem + ending) for ending in ("", "/index", "/src/index", "/lib/index"))
            yield match.start(), next(filter(None, map(self._scripts.get, places)), None)

    def go(self, _: str, text: str) -> Iterator[tuple[int, str | None]]:
        for match in _GO.finditer(text):
            for name, folder in self._named.items():
                if f"{match[1]}/".startswith(f"{name}/"):
                    yield match.start(), self._go.get((folder + match[1].removeprefix(name)).lstrip("/"))
