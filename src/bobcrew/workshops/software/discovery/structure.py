"""The parts that a codebase is made of, and where it is entered. Pure."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from bobcrew.workshops.software.discovery.findings import Manifest, Part, Reference
from bobcrew.workshops.software.discovery.imports import Import
from bobcrew.workshops.software.discovery.reading import Code, is_auxiliary, line_at

MAX_PARTS = 30
CENTRAL_FILES = 8
DIVIDED_SHARE = 0.2
"""A folder with more of the lines than this is shown by its own parts, if there is room."""
LOOSE_FILES = 10
"""Up to this many files that lie directly in a divided folder are each a part."""
SLIGHT_SHARE = 0.05
"""Unless together they have less of the lines than this."""

_FRONTS = ("__init__.py", "doc.go", "mod.rs", "lib.rs")
_MAIN = re.compile(
    r"""^(?:#!/|if __name__ == ["']__main__|func main\(|(?:pub |async )*fn main\(|int main\(|"""
    r"""[ \t]*(?:public )?static (?:async )?\w+ [mM]ain\()""",
    re.MULTILINE,
)


def divided(lines: Mapping[str, int]) -> dict[str, list[str]]:
    """The files of each part, by the part's path. `./` is the top folder."""
    total = sum(lines.values())
    parts = _split("", list(lines), lines, total)
    weight = {name: sum(lines[path] for path in paths) for name, paths in parts.items()}
    closed = {"./"}
    while waiting := [n for n in parts if n.endswith("/") and n not in closed and weight[n] > DIVIDED_SHARE * total]:
        name = max(waiting, key=weight.__getitem__)
        closed.add(name)
        inner = _split(name, parts[name], lines, total)
        if len(parts) - 1 + len(inner) <= max(MAX_PARTS, len(parts)):
            del parts[name]
            parts |= inner
            weight |= {part: sum(lines[path] for path in paths) for part, paths in inner.items()}
    return parts


def described(parts: Mapping[str, Sequence[str]], lines: Mapping[str, int], imports: Sequence[Import]) -> list[Part]:
    """The largest parts, in the order of their paths."""
    used = defaultdict[str, Counter[str]](Counter)
    for (source, target), between in crossings(parts, imports).items():
        used[source][target] = len(between)
    every = (
        Part(
            path=name,
            files=len(paths),
            lines=sum(lines[path] for path in paths),
            imports=tuple(target for target, _ in used[name].most_common()),
        )
        for name, paths in parts.items()
    )
    return sorted(sorted(every, key=lambda part: -part.lines)[:MAX_PARTS], key=lambda part: part.path)


def crossings(parts: Mapping[str, Sequence[str]], imports: Sequence[Import]) -> dict[tuple[str, str], list[Import]]:
    """The imports from one part into another."""
    part_of, found = {path: name for name, paths in parts.items() for path in paths}, defaultdict(list)
    for each in imports:
        source, target = part_of.get(each.source), part_of.get(each.target)
        if source and target and source != target:
            found[source, target].append(each)
    return dict(found)


def fronts(parts: Sequence[Part]) -> dict[str, list[str]]:
    """The files in which each part may say what it is for."""
    return {part.path: [part.path + name * part.path.endswith("/") for name in _FRONTS] for part in parts}


def central(code: Code, imports: Sequence[Import]) -> list[str]:
    sources = {file.path for file in code.sources}
    users = Counter(each.target for each in imports if each.source in sources and each.target in sources)
    return [path for path, count in users.most_common(CENTRAL_FILES) if count > 1]


def programs(code: Code) -> list[Reference]:
    """The files that can be run, those nearest the top first."""
    found = []
    product = [file for file in code.sources if not is_auxiliary(file.path)] or code.sources
    for file in sorted(product, key=lambda file: file.path.count("/")):
        text = code.texts.get(file.path, "")
        if start := _MAIN.search(text):
            found.append(Reference(path=file.path, line=line_at(text, start.start()), note="Runs as a program"))
        elif text and file.path.endswith("__main__.py"):
            found.append(Reference(path=file.path, note="Runs with `python -m`"))
    return found


def exposed(manifests: Sequence[Manifest], code: Code) -> list[str]:
    """The files that the manifests' commands and modules lead to."""
    endings: list[str] = []
    for manifest in manifests:
        for target in manifest.targets[:MAX_PARTS]:
            module = target.partition(":")[0].replace(".", "/")
            file = posixpath.normpath(posixpath.join(posixpath.dirname(manifest.path), target))
            endings += [f"/{module}.py", f"/{module}/__init__.py"] if ":" in target else [f"//{file}", f"//{file}.js"]
    wanted = tuple(endings)
    return [file.path for file in code.sources if f"//{file.path}".endswith(wanted)]


def test_places(code: Code) -> dict[str, int]:
    tests = [file.path for file in code.files if file.test]
    places = Counter(path.partition("/")[0] + "/" * ("/" in path) for path in tests)
    return dict(places.most_common(MAX_PARTS))


def _split(folder: str, paths: Sequence[str], lines: Mapping[str, int], total: int) -> dict[str, list[str]]:
    parts, loose = defaultdict[str, list[str]](list), list[str]()
    for path in paths:
        name, slash, _ = path[len(folder) :].partition("/")
        (parts[f"{folder}{name}/"] if slash else loose).append(path)
    slight = len(loose) > 1 and sum(lines[path] for path in loose) < SLIGHT_SHARE * total
    if slight or len(loose) > (LOOSE_FILES if parts else MAX_PARTS):
        return {folder or "./": loose} | parts
    return {path: [path] for path in loose} | parts
