"""Decides which changes follow from points, whoever proposed them. Pure."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bobcrew.runtime.unicode import printable_line
from bobcrew.workshops.software.backlog import DONE, MAX_TITLE_CHARACTERS, OPEN, folded
from bobcrew.workshops.software.feedback import showing, wording
from bobcrew.workshops.software.feedback.points import Board, Card, Change, Link, Point, Proposal, Veto
from bobcrew.workshops.software.feedback.records import quoted

MILESTONE = "Feedback"
MAX_MILESTONE_CHARACTERS = 100
MAX_DETAILS_CHARACTERS = 4000
_CODE = r"\S*[/\\`_]\S*|\w+\.\w+|\w+\(\)|\b[a-z]+[A-Z]\w*|\b[A-Z][a-z]+[A-Z]\w*|\bt\d+\b"


def vet(points: Sequence[Point], board: Board) -> tuple[Proposal, list[Point]]:
    """The proposal, and the points that asked for something of which nothing could be kept."""
    vetting = _Vetting(board, dict(board.cards))
    lost = [point for point in points if not vetting.take(point)]
    return vetting.made, lost


@dataclass
class _Vetting:
    board: Board
    cards: dict[str, Card]
    """As the changes so far leave them."""
    made: Proposal = field(default_factory=Proposal)

    def take(self, point: Point) -> bool:
        if point.about == "bob":
            return point.action == "none" or self._file(point)
        linked = [card for name in dict.fromkeys(point.tasks) if (card := self._known(name, "Link to"))]
        links = (Link(task=card.id, words=point.words) for card in linked)
        self.made.links += [link for link in links if link not in self.made.links]
        if point.action == "none":
            return True
        if point.action == "add":
            return self._add(point, linked)
        if not point.tasks:
            return self._veto(f"Change a task ({point.action})", "It names no task.")
        act = {"note": self._note, "reopen": self._reopen, "remove": self._remove}.get(point.action, self._move)
        # Each goes ahead of the last, so the first named must come last.
        return sum(act(point, card) for card in (linked[::-1] if point.action == "up" else linked)) > 0

    def _file(self, point: Point) -> bool:
        title = self._title(point)
        foreign = [word for word in re.findall(_CODE, title) if word.strip("`.,").lower() not in point.words.lower()]
        name = re.compile(rf"\b{re.escape(self.board.name)}\b", re.IGNORECASE)
        if foreign or (self.board.name and name.search(title) and not name.search(point.words)):
            self._veto(f"Call a task on Bob '{title}'", "It names code or a project that your words do not.")
            title = wording.title_of(point.words)
        same = next((card for card in self.board.system.values() if folded(card.title) == folded(title)), None)
        if same and quoted(point.words) in same.details:
            return not self._veto(f"Add '{title}'", f"{same.id} of the system backlog already has these words.")
        change = Change(action="add", backlog="system", title=title, details=_said(point), words=point.words)
        if same:
            self._keep(change.model_copy(update={"action": "note", "task": same.id}), showing.line(same), "with a note")
        elif not any(other.backlog == "system" and other.words == point.words for other in self.made.changes):
            self._keep(change, "", f"{OPEN}  {title}")
        return True

    def _add(self, point: Point, linked: Sequence[Card]) -> bool:
        title = self._title(point)
        if same := next((card for card in self.cards.values() if folded(card.title) == folded(title)), None):
            self._veto(f"Add '{title}'", f"{same.id} has that title.")
            if (link := Link(task=same.id, words=point.words)) not in self.made.links:
                self.made.links.append(link)
            if same.held:
                return quoted(point.words) in same.details
            return (self._reopen if same.status == DONE else self._note)(point, same)
        if earlier := self._added(title):
            self._veto(f"Add '{title}' twice", "An earlier change adds it.")
            if quoted(point.words) not in earlier.details:
                details = f"{earlier.details}\n\n{_said(point)}"
                self.made.changes[self.made.changes.index(earlier)] = earlier.model_copy(update={"details": details})
            return True
        wanted = (self._added(name) or self._known(name, f"Put '{title}' after") for name in point.after)
        # Work on what a sprint made, or is making, needs that work in its base.
        needed = [*filter(None, wanted), *(card for card in linked if card.held or card.landed)]
        after = tuple(dict.fromkeys(other.id if isinstance(other, Card) else other.title for other in needed))
        project = next((card.project for card in linked if card.project in self.board.open_projects), None)
        change = Change(
            action="add",
            title=title,
            details=_said(point, point.details),
            project=(project := project or self.board.project),
            milestone=self._milestone(point.milestone, project),
            after=after,
            first=point.first,
            words=point.words,
        )
        return self._keep(change, "", showing.new(change))

    def _note(self, point: Point, card: Card) -> bool:
        if card.held or card.status == DONE:
            self._veto(f"Add a note to {card.id}", _HELD if card.held else "It is done, so no agent would read it.")
            return self._add(point.model_copy(update={"action": "add"}), [card])
        if quoted(point.words) in card.details:
            self._veto(f"Add a note to {card.id}", "It already has these words.")
        else:
            self._edit(point, card, "note", _said(point, point.details), "with a note")
        return self._hurry(point, card)

    def _reopen(self, point: Point, card: Card) -> bool:
        if card.held or card.status != DONE:
            self._veto(f"Reopen {card.id}", _HELD if card.held else "It is not done.")
            return self._note(point, card)
        note = f"{_said(point, point.details)}\n\nIt was done before{f', in {card.landed}' * bool(card.landed)}."
        self._edit(point, card, "reopen", note, showing.line(replace(card, status=OPEN)))
        self.cards[card.id] = replace(self.cards[card.id], status=OPEN, landed="")
        return self._hurry(point, card)

    def _hurry(self, point: Point, card: Card) -> bool:
        if point.first:
            self._move(point.model_copy(update={"action": "up"}), self.cards[card.id])
        return True

    def _remove(self, point: Point, card: Card) -> bool:
        waiting = [other.id for other in self.cards.values() if card.id in other.after and other.status != DONE]
        waiting += [f"'{change.title}'" for change in self.made.changes if card.id in change.after]
        if card.held or card.status == DONE or waiting:
            why = _HELD if card.held else "It is done." if card.status == DONE else ""
            return self._veto(f"Remove {card.id}", why or f"Other tasks come after it: {', '.join(waiting)}.")
        del self.cards[card.id]
        # The details are part of what was shown: a task that has gained some since is not the one to remove.
        change = Change(action="remove", task=card.id, title=card.title, details=card.details, words=point.words)
        return self._keep(change, showing.line(card), "removed")

    def _move(self, point: Point, card: Card) -> bool:
        up = point.action == "up"
        if card.status == DONE:
            return self._veto(f"Move {card.id} {point.action}", "It is done.")
        order = [other.id for other in self.cards.values() if other.project == card.project and other.status != DONE]
        place, goal = order.index(card.id) + 1, 1 if up else len(order)
        if place == goal:
            return self._veto(f"Move {card.id} {point.action}", f"It is {'first' if up else 'last'} already.")
        rest = {name: other for name, other in self.cards.items() if name != card.id}
        self.cards = {card.id: card} | rest if up else rest | {card.id: card}
        change = Change(action=point.action, task=card.id, title=card.title, project=card.project, words=point.words)
        return self._keep(change, f"{showing.line(card)}, place {place} of {len(order)}", "first" if up else "last")

    def _edit(self, point: Point, card: Card, action: str, note: str, becomes: str) -> None:
        fields = {"action": action, "task": card.id, "title": card.title, "details": note, "words": point.words}
        self._keep(Change.model_validate(fields), showing.line(card), becomes)
        self.cards[card.id] = replace(card, details=f"{card.details}\n\n{note}")

    def _title(self, point: Point) -> str:
        title = printable_line(point.title)
        if len(title) > MAX_TITLE_CHARACTERS:
            self._veto(f"Call a task '{title[:60]}...'", f"A title has at most {MAX_TITLE_CHARACTERS} characters.")
        return title if title.strip() and len(title) <= MAX_TITLE_CHARACTERS else wording.title_of(point.words)

    def _milestone(self, wanted: str, project: str) -> str:
        used = [card.milestone for card in self.cards.values() if card.project == project and card.status != DONE]
        wanted = printable_line(wanted)[:MAX_MILESTONE_CHARACTERS].strip()
        if not wanted:
            return MILESTONE if any(used) else ""
        return next((name for name in used if folded(name) == folded(wanted)), wanted)

    def _known(self, name: str, what: str) -> Card | None:
        plain = name.strip().lower().removeprefix("#")
        card = self.cards.get(plain) or self.cards.get(f"t{plain}")
        card = card or next((card for card in self.cards.values() if folded(card.title) == folded(name)), None)
        if card is None and name.strip():
            self._veto(f"{what} {name[:60]}", "The backlog has no such task.")
        return card

    def _added(self, title: str) -> Change | None:
        new = (change for change in self.made.changes if (change.action, change.backlog) == ("add", "project"))
        return next((change for change in new if folded(change.title) == folded(title)), None)

    def _keep(self, change: Change, was: str, becomes: str) -> bool:
        self.made.changes.append(change.model_copy(update={"was": was, "becomes": becomes}))
        return True

    def _veto(self, what: str, why: str) -> bool:
        if (veto := Veto(what=what, why=why)) not in self.made.vetoes:
            self.made.vetoes.append(veto)
        return False


_HELD = "An unfinished sprint works from its own copy of it."


def _said(point: Point, details: str = "") -> str:
    return f"{details.strip()[:MAX_DETAILS_CHARACTERS]}\n\nThe user said:\n{quoted(point.words)}".strip()
