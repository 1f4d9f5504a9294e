"""The user's structure files, and how well a prompt names each. With no index, a new file is seen at once."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home

SUFFIXES = (".schem", ".schematic", ".litematic", ".nbt", ".json")
MATCH = 0.6
"""The least score at which a prompt is taken to ask for a file."""
MAX_DEPTH = 4
"""Of folders inside a gallery."""
MAX_ENTRIES = 100_000
_TYPO = 83
"""How alike, of 100, two spellings of one word are at least: "castel" is a castle, and "horse" is no house."""
_LONG_WORD = 7
"""A shorter word with its end cut off is often another word, as "plane" is to "planet"."""
_FILLER = frozenset(
    re.findall(
        r"\w+",
        """a an the me us my our i id we it please pls plz can could would will you to of in for with and from
        build make create construct design generate place paste load put give get want need like have some that this
        minecraft mc schematic gallery file bob hi hey hello thanks thank just now here lets""",
    )
)
_DENIALS = ("no", "not", "without", "except")
_WORD = re.compile(r"\d+(?:x\d+)*|[^\W\d_]+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_EDITION = re.compile(r"(?=[ _.(\d-])(?<=\D)(?:[ _.-]+v(?=\d))?[ _.(-]*\d+(?:\.\d+)*\)?$", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Match:
    path: Path
    score: float
    """The words that the prompt and the name share, as a share of all their words."""
    rest: str
    """The prompt's words that the name does not have."""


def own_folder(home: Home) -> Path:
    chosen = home.settings.minecraft.gallery
    return home.path / chosen.expanduser() if chosen else home.path / "gallery"


def folders(home: Home, here: Path | None) -> list[Path]:
    """Where to look, the nearest first. `here` is the user's folder, if they are on this machine."""
    return list(dict.fromkeys([*([here / "schematics"] if here else []), own_folder(home)]))


def files(places: Iterable[Path]) -> list[Path]:
    return [Path(entry.path) for entry in _entries(places)]


def search(prompt: str, places: Iterable[Path]) -> list[Match]:
    """Every file that shares a word with the prompt, the best first."""
    return list(_ranked(prompt, places))


def match(prompt: str, places: Iterable[Path]) -> Match | None:
    best = next(_ranked(prompt, places), None)
    return best if best and best.score >= MATCH else None


def _ranked(prompt: str, places: Iterable[Path]) -> Iterator[Match]:
    asked = _words(prompt)
    named = [(entry, _readings(entry.name.rpartition(".")[0])) for entry in _entries(places)]
    vocabulary = list({word for _, readings in named for words in readings for word in words})
    # What follows "no" or "without" is not wanted, so a name that has it gains nothing.
    denial = next((place for place, word in enumerate(asked) if word in _DENIALS), len(asked))
    alike = {word: _spellings(word, vocabulary) if place < denial else {} for place, word in enumerate(asked)}
    wanted, joined = {word for spellings in alike.values() for word in spellings}, "".join(asked)
    scored = []
    for entry, readings in named:
        for exactness, words in enumerate(readings):
            if joined and "".join(words) == joined:
                scored.append((1.0, exactness, entry.path, ""))
            elif not wanted.isdisjoint(words):
                score, rest = _overlap(alike, words)
                scored.append((score, exactness, entry.path, rest))
    told = set()
    for score, _, path, rest in sorted(scored, key=lambda found: (-found[0], found[1])):
        if path not in told:
            told.add(path)
            yield Match(path=Path(path), score=round(score, 3), rest=rest)


def _entries(places: Iterable[Path]) -> Iterator[os.DirEntry[str]]:
    waiting, seen = [(str(place), 0) for place in places], 0
    for folder, depth in waiting:
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            raise BadInput(f"Cannot search the gallery {folder}: {error.strerror}. Check its permissions.") from error
        if (seen := seen + len(entries)) > MAX_ENTRIES:
            raise BadInput(f"The gallery has over {MAX_ENTRIES:,} entries, at {folder}. Use a smaller folder.")
        for entry in (entry for entry in entries if not entry.name.startswith(".")):
            # The listing tells a plain file without a look at the disk. A link may loop, which `isfile` bears.
            is_file = os.path.isfile(entry) if entry.is_symlink() else entry.is_file()  # noqa: PTH113
            if is_file and entry.name.lower().endswith(SUFFIXES):
                yield entry
            elif depth < MAX_DEPTH and os.path.isdir(entry):  # noqa: PTH112
                waiting.append((entry.path, depth + 1))


def _words(text: str) -> tuple[str, ...]:
    if not text.isascii():
        text = "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    text = text if text.islower() else _HUMP.sub(" ", text)
    found = _WORD.findall(text.casefold().replace("'", "").replace("\u2019", ""))
    return tuple({word: None for word in found if word not in _FILLER})


def _readings(stem: str) -> list[tuple[str, ...]]:
    """A name's words, and then those without the number of a copy, as in `house_v2` or `house (1)`."""
    plain = _EDITION.sub("", stem)
    return [_words(stem)] if plain == stem else [_words(stem), _words(plain)]


def _spellings(word: str, vocabulary: Sequence[str]) -> dict[str, float]:
    # Every message is offered to this workshop, and the library takes 4 MB.
    from rapidfuzz import fuzz, process

    def is_same(other: str) -> bool:
        short, long = sorted((word, other), key=len)
        if long in (short, f"{short}s", f"{short}es"):
            return True
        return word.isalpha() and word[0] == other[0] and (len(short) >= _LONG_WORD or not long.startswith(short))

    near = process.extract(word, vocabulary, scorer=fuzz.ratio, score_cutoff=_TYPO, limit=None)
    return {other: likeness / 100 for other, likeness, _ in near if is_same(other)}


def _overlap(alike: dict[str, dict[str, float]], name: tuple[str, ...]) -> tuple[float, str]:
    free, shared, rest = list(name), 0.0, []
    for word, spellings in alike.items():
        if near := [(spellings[other], other) for other in free if other in spellings]:
            likeness, other = max(near)
            free.remove(other)
            shared += likeness
        else:
            rest.append(word)
    return shared / (len(name) + len(rest)), " ".join(rest)
