"""A model proposes, and this code lets through only what refers to files and lines that the commit has."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from pydantic import BaseModel, Field

from bobcrew.runtime.numerals import counted
from bobcrew.workshops.software import measuring
from bobcrew.workshops.software.discovery import debt, prose, secrecy
from bobcrew.workshops.software.discovery.findings import Account, Debt, Reference, Severity

MAX_ITEMS = 12
MAX_PARTS = 30
MAX_CHARACTERS = 1200
TITLE_CHARACTERS = 120

_PLACE = re.compile(r"(.+?)(?:(?::|#L)(-?\d{1,12})(?:[-\u2013]L?(\d{1,12})|:\d+)?)?")
_MENTION = re.compile(
    r"(?<![\w./@~$*{}<>:-])((?:\.{0,2}[\w-][\w.-]*/|\.{1,2}/)*(?:[\w-][\w.-]*\.[A-Za-z]\w{0,9}\b|(?<=/)(?=`)))"
    r"(?![\w/(*-]|\.\w)((?::|#L)\d{1,12}(?:[-\u2013]L?\d{1,12})?)?"
)
_NO_FILE = re.compile(r"(?:[A-Z][A-Za-z0-9]*|node)\.js|(?:self|this)\.[\w.]+|\w+\.\w")
"""Such as `Vue.js`, `self.html` and `box.h`, which are taken for files only with a folder or a line."""
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?=[A-Z`])")


class ProposedPart(BaseModel):
    path: str = Field(description="A path from the table of parts, exactly as it is written there.")
    role: str = Field(description="What it is responsible for, in one sentence.")


class ProposedDebt(BaseModel):
    title: str = Field(description="One imperative line, fit to be a task's title.")
    severity: Severity = "medium"
    problem: str = Field(default="", description="What is wrong, and what that costs or risks.")
    remedy: str = Field(default="", description="The change, and how to tell that it worked.")
    references: list[str] = Field(default=[], description="Where it shows, each as path:line.")


class Analysis(BaseModel):
    overview: str = Field(description="What the software is for, and the idea of its design.")
    parts: list[ProposedPart] = []
    flow: list[str] = Field(default=[], description="The steps of its main use, in order.")
    data: list[str] = Field(default=[], description="What it stores or exchanges, and in which form.")
    knowledge: list[str] = Field(default=[], description="What to know before changing it, one rule an item.")
    debt: list[ProposedDebt] = []


@dataclass(kw_only=True)
class Vetting:
    files: Collection[str]
    lines: Callable[[str], int]
    """How many a file has."""
    foreign: Callable[[str], bool]
    libraries: Collection[str] = ()
    """Names such as `chart.js`, which only look like files."""
    vetoes: list[tuple[str, str]] = field(default_factory=list)

    def account(self, analysis: Analysis, author: str) -> Account:
        overview = self._kept(re.split(r"\n\s*\n", analysis.overview))
        roles = {path: self._text(part.role) for part in analysis.parts[:MAX_PARTS] if (path := self._part(part.path))}
        flow, data, knowledge = map(self._kept, (analysis.flow, analysis.data, analysis.knowledge))
        items = {item.title.casefold(): item for item in map(self._debt, analysis.debt[:MAX_ITEMS]) if item}
        if len(analysis.debt) > MAX_ITEMS:
            self._veto(counted(len(analysis.debt) - MAX_ITEMS, "debt item"), f"The limit is {MAX_ITEMS}.")
        if not (overview or any(roles.values()) or flow or data or knowledge or items):
            return Account(absence=f"Nothing that {author} proposed could be used.", vetoes=tuple(self.vetoes))
        return Account(
            author=author,
            overview=overview,
            roles={path: role for path, role in roles.items() if role},
            flow=flow,
            data=data,
            knowledge=knowledge,
            debt=tuple(items.values()),
            vetoes=tuple(self.vetoes),
        )

    def _debt(self, item: ProposedDebt) -> Debt | None:
        title, before = _tidy(item.title)[:TITLE_CHARACTERS].strip(), len(self.vetoes)
        references = tuple(dict.fromkeys(filter(None, map(self._reference, item.references[: debt.REFERENCES]))))
        fault = self._fault_in(title) if title else "It has no title."
        if fault or not references:
            whys = [why for _, why in self.vetoes[before:]]
            del self.vetoes[before:]
            self._veto(f"the debt item '{title}'", fault or " ".join(whys) or "It refers to no file.")
            return None
        problem, remedy = self._text(item.problem), self._text(item.remedy)
        return Debt(
            title=title, severity=item.severity, problem=problem, remedy=remedy, references=references, measured=False
        )

    def _reference(self, written: str) -> Reference | None:
        written = prose.flat(written).strip("`'\" ")
        place = _PLACE.fullmatch(written[:500])
        path = posixpath.normpath(place[1]) if place else ""
        if place is None or path not in self.files:
            fault: str | None = f"The commit has no file '{path}'."
        elif self.foreign(path):
            fault = f"{path} is vendored or generated."
        else:
            fault = self._line_fault([path], [int(number) for number in place.groups()[1:] if number] or [1])
        if fault or place is None:
            self._veto(f"the reference '{written[:200]}'", str(fault))
            return None
        return Reference(path=path, line=int(place[2] or 1))

    def _part(self, written: str) -> str | None:
        path = posixpath.normpath(prose.flat(written).strip("` "))
        if path in self.files:
            return path
        if path == "." or f"{path}/" in self._folders:
            return f"{path}/"
        self._veto(f"the part '{path[:200]}'", "The commit has no such file or folder.")
        return None

    def _kept(self, texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(filter(None, map(self._text, list(texts)[:MAX_ITEMS])))

    def _text(self, text: str) -> str:
        """As Markdown, without the sentences that refer to what is not there."""
        kept, room = [], MAX_CHARACTERS
        for sentence in _SENTENCE_END.split(_tidy(text)):
            if (room := room - len(sentence)) < 0:
                self._veto(
                    f"the words from '{sentence[:100]}'", f"A passage has {MAX_CHARACTERS:,} characters at most."
                )
                break
            if fault := self._fault_in(sentence):
                self._veto(f"the sentence '{sentence[:200]}'", fault)
            else:
                kept.append(sentence)
        return prose.inline(" ".join(kept))

    def _fault_in(self, sentence: str) -> str | None:
        for written, place in _MENTION.findall(sentence):
            path = re.sub(r"^(?:\.{1,2}/)+", "", written)
            if not path or path in self.libraries or (_NO_FILE.fullmatch(path) and not place):
                continue
            if path.endswith("/"):
                if not any(f"/{folder}".endswith(f"/{path}") for folder in self._folders):
                    return f"The commit has no folder '{path}'."
            elif place or "/" in path or measuring.language_of(path):
                named = [f for f in self._by_name.get(posixpath.basename(path), ()) if f"/{f}".endswith(f"/{path}")]
                if not named:
                    return f"The commit has no file '{path}'."
                numbers = [int(number) for number in re.findall(r"\d+", place)]
                if numbers and (fault := self._line_fault([path] if path in named else named[:MAX_ITEMS], numbers)):
                    return fault
        return None

    def _line_fault(self, candidates: list[str], numbers: list[int]) -> str | None:
        most = max(map(self.lines, candidates))
        wrong = [number for number in numbers if not 1 <= number <= most]
        return f"{candidates[0]} has {counted(most, 'line')}, and no line {wrong[0]}." if wrong else None

    def _veto(self, what: str, why: str) -> None:
        self.vetoes.append((secrecy.scrubbed(what), secrecy.scrubbed(why)))

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.files:
            found.setdefault(path.rpartition("/")[2], []).append(path)
        return found

    @cached_property
    def _folders(self) -> set[str]:
        folders = {path.rpartition("/")[0] + "/" for path in self.files if "/" in path}
        return {folder[: slash.end()] for folder in folders for slash in re.finditer("/", folder)}


def _tidy(text: str) -> str:
    return secrecy.scrubbed(prose.flat(text))
