"""What a project's manifests declare. Pure, and none of them is run."""

import ast
import json
import re
import tomllib
import warnings
from collections.abc import Callable, Iterable
from typing import Any

from bobcrew.workshops.software.discovery.findings import Manifest, Reference
from bobcrew.workshops.software.discovery.prose import code
from bobcrew.workshops.software.discovery.reading import line_at

_REQUIREMENT = re.compile(r"\s*([A-Za-z0-9][\w.-]*)\s*(?:$|[\[<>=!~;@(#])")
_REQUIREMENTS_FILE = re.compile(r"(?:[\w]+[-_])?requirements[\w.-]*\.txt")
_FOR_DEVELOPMENT = re.compile(r"dev|test|lint|doc")


def is_manifest(path: str) -> bool:
    """Far down, a `setup.py` is an ordinary module."""
    return _reader(path) is not None and not (path.endswith("/setup.py") and path.count("/") > 2)


def parsed(path: str, text: str) -> Manifest:
    """A manifest that cannot be understood declares nothing."""
    reader = _reader(path)
    try:
        manifest = reader(path, text) if reader else Manifest(path=path)
        # An escape in JSON or Python can spell half a character, which no note could hold.
        return Manifest.model_validate_json(manifest.model_dump_json())
    except (ValueError, TypeError, AttributeError, SyntaxError, RecursionError, MemoryError):
        return Manifest(path=path)


def _reader(path: str) -> Callable[[str, str], Manifest] | None:
    name = path.rpartition("/")[2]
    return _requirements if _REQUIREMENTS_FILE.fullmatch(name) else _READERS.get(name)


def _package_json(path: str, text: str) -> Manifest:
    package = json.loads(text)
    commands = package.get("bin") or {}
    commands = {package.get("name", "bin"): commands} if isinstance(commands, str) else commands
    main = [_entry(path, text, '"main"', "The package's module", package["main"])] if package.get("main") else []
    return Manifest(
        path=path,
        name=package.get("name") or "",
        description=package.get("description") or "",
        needs=(*(package.get("dependencies") or ()), *(package.get("peerDependencies") or ())),
        tools=tuple(package.get("devDependencies") or ()),
        entries=(*(_entry(path, text, '"bin"', f"The command {code(n)}", to) for n, to in commands.items()), *main),
        targets=tuple(filter(None, (*commands.values(), package.get("main")))),
        scripts=package.get("scripts") or {},
    )


def _pyproject(path: str, text: str) -> Manifest:
    document = tomllib.loads(text)
    poetry = document.get("tool", {}).get("poetry", {})
    project = poetry | document.get("project", {})
    extras = [group for name, group in project.get("optional-dependencies", {}).items() if _FOR_DEVELOPMENT.match(name)]
    groups = [*extras, *document.get("dependency-groups", {}).values(), poetry.get("dev-dependencies", ())]
    groups += [group.get("dependencies", ()) for group in poetry.get("group", {}).values()]
    scripts = project.get("scripts", {}).items()
    return Manifest(
        path=path,
        name=project.get("name", ""),
        description=project.get("description", ""),
        needs=_names(need for need in project.get("dependencies", ()) if need != "python"),
        tools=_names(need for group in groups for need in group),
        entries=tuple(_entry(path, text, str(to), f"The command {code(name)}", to) for name, to in scripts),
        targets=tuple(str(to) for _, to in scripts),
    )


def _setup_py(path: str, text: str) -> Manifest:
    with warnings.catch_warnings(action="ignore"):
        keywords = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.keyword)]
    given: dict[str | None, Any] = {}
    for keyword in keywords:
        try:
            given.setdefault(keyword.arg, ast.literal_eval(keyword.value))
        except ValueError:
            continue
    points = given.get("entry_points")
    scripts = [line.partition("=") for line in points.get("console_scripts", ())] if isinstance(points, dict) else []
    return Manifest(
        path=path,
        name=given.get("name", ""),
        description=given.get("description", ""),
        needs=_names(given.get("install_requires", ())),
        tools=_names(given.get("tests_require", ())),
        entries=tuple(_entry(path, text, to, f"The command {code(name)}", to.strip()) for name, _, to in scripts),
        targets=tuple(to.strip() for _, _, to in scripts),
    )


def _requirements(path: str, text: str) -> Manifest:
    names = _names(text.splitlines())
    for_development = _FOR_DEVELOPMENT.search(path)
    return Manifest(path=path, tools=names) if for_development else Manifest(path=path, needs=names)


def _cargo(path: str, text: str) -> Manifest:
    document = tomllib.loads(text)
    package = {key: value for key, value in document.get("package", {}).items() if isinstance(value, str)}
    return Manifest(
        path=path,
        name=package.get("name", ""),
        description=package.get("description", ""),
        needs=(*document.get("dependencies", ()), *document.get("workspace", {}).get("dependencies", ())),
        tools=tuple(document.get("dev-dependencies", ())),
    )


def _go_mod(path: str, text: str) -> Manifest:
    module = re.search(r"^module +(\S+)", text, re.MULTILINE)
    needs = re.findall(r"^(?:require +|[ \t]+)(\S+) v\S+[ \t]*$", text, re.MULTILINE)
    return Manifest(path=path, name=module[1] if module else "", needs=tuple(needs))


def _gemfile(path: str, text: str) -> Manifest:
    return Manifest(path=path, needs=tuple(re.findall(r"""^[ \t]*gem +["']([\w.-]+)""", text, re.MULTILINE)))


def _names(requirements: Iterable[object]) -> tuple[str, ...]:
    found = (_REQUIREMENT.match(line) for line in requirements if isinstance(line, str))
    return tuple(dict.fromkeys(name[1] for name in found if name))


def _entry(path: str, text: str, spelt: str, what: str, target: object) -> Reference:
    return Reference(path=path, line=line_at(text, max(text.find(spelt), 0)), note=f"{what}: {code(str(target))}")


_READERS = {
    "package.json": _package_json,
    "pyproject.toml": _pyproject,
    "setup.py": _setup_py,
    "Cargo.toml": _cargo,
    "go.mod": _go_mod,
    "Gemfile": _gemfile,
}
