"""Reads as much of a commit as the limits allow. The checkout plays no part."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bobcrew.runtime import files
from bobcrew.workshops.software import committed, measuring
from bobcrew.workshops.software.discovery import secrecy
from bobcrew.workshops.software.gates.changes import Patterns
from bobcrew.workshops.software.git import GitFailed, git
from bobcrew.workshops.software.measuring import File

READ_FILES, READ_BYTES = 5000, 30_000_000
LARGEST_READ = 50
"""Beside the sample, as they are where the very long files are."""
RECENT_COMMITS = 500
SWEEPING_COMMIT_FILES = 100
"""A commit that changes more is an import or a reformatting, and says nothing of any one file."""
MINIFIED_LINE_CHARACTERS = 300

_AUXILIARY = re.compile(
    r"(?:^|/)(?:docs?|examples?|benchmarks?|scripts|migrations|\.\w+)/|(?:^|/)(?:setup|conf|noxfile)\.py$|"
    r"\.config\.\w+$|\.d\.ts$"
)
_GENERATED = re.compile(
    r"^[ \t]*(?:#|//|/?\*|--|<!--|\"\"\").*(?:@generated|do not edit|auto-?generated|(?:automatically|code) generated)",
    re.IGNORECASE | re.MULTILINE,
)
_MARKED_FOREIGN = re.compile(
    r"^([^#\s]\S*)\s.*(?<![-!])\blinguist-(?:generated|vendored)(?:=true)?(?!\S)", re.MULTILINE
)


@dataclass(frozen=True, kw_only=True)
class Tree:
    root: Path
    commit: str
    files: dict[str, File]

    @classmethod
    def at(cls, root: Path, commit: str) -> "Tree":
        return cls(root=root, commit=commit, files={file.path: file for file in measuring.listing(root, commit)})

    def read(self, paths: Iterable[str]) -> dict[str, str]:
        """Without files that are missing, or too large to be source."""
        found = (self.files[path] for path in paths if path in self.files)
        wanted = [file for file in found if file.size <= measuring.LARGEST_SOURCE_BYTES]
        contents = committed.contents(self.root, (file.blob for file in wanted))
        return {file.path: files.decode(contents[file.blob]) for file in wanted}

    def shareable(self, paths: Sequence[str]) -> dict[str, str]:
        """The text that may leave the repository: of no ignored file, even a committed one, and with no secret."""
        try:
            ignored = git(self.root, "check-ignore", "--no-index", "--stdin", "-z", stdin="\0".join(paths)).split("\0")
        except GitFailed:
            ignored = []
        private = set(ignored)
        texts = self.read(path for path in paths if path not in private and not secrecy.holds_secrets(path))
        return {path: secrecy.scrubbed(text) for path, text in texts.items() if "\0" not in text}


@dataclass(frozen=True, kw_only=True)
class Code:
    """The project's own."""

    files: list[File]
    texts: dict[str, str]
    """Of the files that were read."""
    lines: dict[str, int]
    """Estimated for the others."""

    @property
    def sources(self) -> list[File]:
        return [file for file in self.files if not file.test]

    @property
    def whole(self) -> bool:
        return len(self.texts) == len(self.files)


def code_of(tree: Tree) -> Code:
    marked = Patterns(_MARKED_FOREIGN.findall(tree.read([".gitattributes"]).get(".gitattributes", "")))
    own = [file for file in tree.files.values() if file.language and not (marked.lines and file.path in marked)]
    largest = sorted(own, key=lambda file: -file.size)[:LARGEST_READ]
    texts = tree.read(dict.fromkeys(file.path for file in (*measuring.spread(own, READ_FILES, READ_BYTES), *largest)))
    made = {path for path, text in texts.items() if is_generated(text)}
    own, texts = [file for file in own if file.path not in made], {p: t for p, t in texts.items() if p not in made}
    counted = {path: lines_in(text) for path, text in texts.items()}
    return Code(files=own, texts=texts, lines=measuring.lines_by_file(own, counted))


def is_auxiliary(path: str) -> bool:
    """Whether it serves the project's development, and is no part of its product."""
    return bool(_AUXILIARY.search(path))


def is_generated(text: str) -> bool:
    return len(text) > MINIFIED_LINE_CHARACTERS * (text.count("\n") + 1) or bool(_GENERATED.search(text[:400]))


def lines_in(text: str) -> int:
    return text.count("\n") + (bool(text) and not text.endswith("\n"))


def line_at(text: str, place: int) -> int:
    return text.count("\n", 0, place) + 1


def churn(tree: Tree) -> Counter[str]:
    """How many of the recent commits changed each file."""
    options = ("--no-merges", "--no-renames", "--no-show-signature", "--name-only", "-z", "--format=%x01")
    commits = git(tree.root, "log", f"--max-count={RECENT_COMMITS}", *options, tree.commit, "--").split("\x01")
    changes = (commit.strip("\0\n").split("\0") for commit in commits)
    return Counter(path for paths in changes if len(paths) <= SWEEPING_COMMIT_FILES for path in paths if path)
