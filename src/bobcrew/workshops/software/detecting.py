"""Finds a repository's check commands from its files. It runs none of them."""

import json
import re
import shlex
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from bobcrew.workshops.software import substance

MAX_FOLDERS = 50
"""Of the folders at the top, this many are searched for projects of their own."""
_SAMPLED_TESTS = 30
_SAMPLED_BYTES = 1_000_000
_NOT_PARTS = re.compile(r"\..*|_.*|docs?|examples?|samples?|tests?|vendor|third.party|node_modules|venv|build|dist")
_NO_TEST = "no test specified"
_TESTS = ("test_*.py", "test*/**/test_*.py", "test*/**/*_test.py")
_NESTED_TESTS = ("*_test.py", "src/**/test_*.py", "src/**/*_test.py")
_PYTHON_FILES = ("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "requirements-dev.txt", "tox.ini")
_INSTALLS = {
    "pnpm-lock.yaml": "pnpm install --frozen-lockfile",
    "yarn.lock": "yarn install --frozen-lockfile",
    "package-lock.json": "npm ci",
    "npm-shrinkwrap.json": "npm ci",
}
_UNLOCKED = "npm install --no-package-lock"


@dataclass(frozen=True)
class Found:
    checks: tuple[str, ...] = ()
    setup: str | None = None


def evident(root: Path) -> Found:
    """For a repository that has no configuration: one test command, as nobody has looked the choice over."""
    if re.search(r"^test\s*:", _text(root / "Makefile"), re.MULTILINE):
        return Found(("make test",))
    if _NO_TEST not in _scripts(root).get("test", _NO_TEST):
        return Found(("npm test",), "npm ci" if (root / "package-lock.json").exists() else _UNLOCKED)
    for found in (_rust(root), _go(root)):
        if found.checks:
            return found
    return Found((f"{_interpreter()} -m pytest -q",) if any(_files(root, _TESTS)) else ())


def everything(root: Path) -> Found:
    """The checks of each language: at the top, or else in the folders just below it."""
    makefile = next(filter(None, (_text(root / name) for name in ("GNUmakefile", "makefile", "Makefile"))), "")
    targets = " ".join(re.findall(r"^([^\s:=#][^:=#\n]*)::?(?![:=])", makefile, re.MULTILINE)).split()
    target = next((name for name in ("test", "check", "tests") if name in targets), None)
    recipes = "\n".join(re.findall(r"^\t.*|;.*", makefile, re.MULTILINE))
    checks, setups = [f"make {target}"] if target else [], []
    parts = sorted(path for path in root.iterdir() if _is_part(path))[:MAX_FOLDERS]
    for find, programs in _LANGUAGES:
        places = {root: top} if (top := find(root)).checks else {part: find(part) for part in parts}
        made = target and re.search(rf"\b(?:{programs})\b", recipes, re.IGNORECASE)
        for folder, found in places.items():
            enter = "" if folder == root else f"cd {shlex.quote(folder.name)} && "
            checks += [] if made else [enter + check for check in found.checks]
            if found.checks and found.setup:
                setups.append(f"({enter}{found.setup})" if enter else found.setup)
    return Found(tuple(checks), " && ".join(setups) or None)


def _python(folder: Path) -> Found:
    declared = "\n".join(_text(folder / name) for name in _PYTHON_FILES)
    packages = (f"{name}/test*/**/test_*.py" for name in _packages(folder))
    tests = list(islice(_files(folder, (*_TESTS, *_NESTED_TESTS, *packages)), _SAMPLED_TESTS))
    run, setup = "", None
    if (folder / "uv.lock").exists() and shutil.which("uv"):
        extras = re.search(r"optional-dependencies\]\n(?:(?!\[).*\n)*?(?!\[).*pytest", declared)
        run = f"uv run --frozen {'--all-extras ' * bool(extras)}"
    elif (folder / "poetry.lock").exists() and shutil.which("poetry"):
        run, setup = "poetry run ", "poetry install --no-interaction"
    python, checks = f"{run}python" if run else _interpreter(), []
    # The gates find a packaged project's `src` by themselves.
    if any(folder.glob("src/**/*.py")) and not any((folder / name).exists() for name in _PYTHON_FILES[:2]):
        python = f'PYTHONPATH="src:$PYTHONPATH" {python}'
    if tests:
        checks.append(f"{python} -m {_runner(folder, tests, declared)}")
    for tool, own_files in (("ruff", ("ruff.toml", ".ruff.toml")), ("mypy", ("mypy.ini", ".mypy.ini"))):
        configured = re.search(rf"^\[(?:tool\.)?{tool}\b", declared, re.MULTILINE)
        installed = f'name = "{tool}"' in _text(folder / f"{run.split()[0]}.lock") if run else shutil.which(tool)
        if installed and (configured or any((folder / name).exists() for name in own_files)):
            settings = "\n".join([declared, *(_text(folder / name) for name in own_files)])
            told_what = re.search(r"mypy\]\n(?:(?!\[).*\n)*?(?:files|packages|modules) *=", settings)
            # Which files a project holds to mypy cannot be guessed: many leave out their tests.
            checks += [f"{run}ruff check"] if tool == "ruff" else [f"{run}mypy"] * bool(told_what)
    return Found(tuple(checks), setup)


def _runner(folder: Path, tests: list[Path], declared: str) -> str:
    """pytest runs both kinds of test, so unittest is for a project that shows no sign of it."""
    texts = [_text(test) for test in tests]
    signs = "pytest" in declared or any(_files(folder, ("pytest.ini", "conftest.py", "test*/conftest.py")))
    plain = any(re.search(r"^(?:async )?def test|\bpytest\b|^class Test\w*:", text, re.MULTILINE) for text in texts)
    if signs or plain or not any("unittest" in text for text in texts):
        return "pytest -q"
    if not all(test.name.startswith("test") for test in tests):
        return "pytest -q"
    # unittest looks into a folder only if it is a package.
    inner = {parent for test in tests for parent in test.relative_to(folder).parents[:-1]}
    if all((folder / parent / "__init__.py").exists() for parent in inner):
        return "unittest discover"
    homes = {test.parent.relative_to(folder).as_posix() for test in tests}
    return f"unittest discover -s {shlex.quote(homes.pop())}" if len(homes) == 1 else "pytest -q"


def _node(folder: Path) -> Found:
    scripts = {name: script for name, script in _scripts(folder).items() if script.strip() and _NO_TEST not in script}
    setup = next((install for lock, install in _INSTALLS.items() if (folder / lock).exists()), _UNLOCKED)
    program, test = setup.split()[0], scripts.get("test", "")
    if program == "yarn" and (folder / ".yarnrc.yml").exists():
        setup = "yarn install --immutable"
    # A script that rewrites files, or that never ends, is no check.
    others = [
        f"{program} run {name}"
        for name in ("lint", "typecheck", "type-check", "check-types")
        if name in scripts and not re.search(r"--(?:fix|write|watch)\b", scripts[name]) and f"run {name}" not in test
    ]
    return Found((*[f"{program} test"] * bool(test), *others), setup)


def _rust(folder: Path) -> Found:
    return Found(("cargo test",) if (folder / "Cargo.toml").exists() else ())


def _go(folder: Path) -> Found:
    return Found(("go test ./...",) if (folder / "go.mod").exists() else ())


_LANGUAGES: tuple[tuple[Callable[[Path], Found], str], ...] = (
    (_python, r"pytest|unittest|tox|nox|python3?"),
    (_node, r"npm|npx|pnpm|yarn|node|jest|vitest|mocha"),
    (_rust, r"cargo"),
    (_go, r"go|gotest\w*"),
)
"""How to find each one's checks, and the programs which show that a Makefile runs them already."""


def _is_part(path: Path) -> bool:
    if _NOT_PARTS.fullmatch(path.name.lower()) or path.is_symlink():
        return False
    own = (*_PYTHON_FILES, "package.json", "Cargo.toml", "go.mod")
    # Another repository's files are not in this one's commits.
    return any(_files(path, own)) and not (path / ".git").exists()


def _packages(folder: Path) -> list[str]:
    return [path.parent.name for path in folder.glob("*/__init__.py") if path.parent.name.isidentifier()]


def _interpreter() -> str:
    return "python" if shutil.which("python") else "python3"


def _files(folder: Path, patterns: tuple[str, ...]) -> Iterator[Path]:
    try:
        yield from (path for pattern in patterns for path in folder.glob(pattern))
    except OSError:
        return


def _text(path: Path) -> str:
    return substance.read(path, _SAMPLED_BYTES)


def _scripts(folder: Path) -> dict[str, str]:
    try:
        scripts: dict[str, Any] = json.loads(_text(folder / "package.json"))["scripts"]
        return {name: str(script) for name, script in scripts.items()}
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return {}
