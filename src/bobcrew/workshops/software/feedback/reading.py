"""Makes points of feedback by rule: where no model answers, and for whatever a model left out. Pure."""

import re
from collections.abc import Iterator, Mapping, Sequence

from bobcrew.workshops.software.backlog import DONE, folded
from bobcrew.workshops.software.feedback import wording
from bobcrew.workshops.software.feedback.points import MORE, MOST, WORKS, WRONG, About, Board, Point

_FRESH = r"(?:[-*•]\s|\d+[.)]\s|(?:also|and|another|besides|second(?:ly)?|third(?:ly)?|finally|separately)\b)"


def read(answers: Sequence[Mapping[str, str]], board: Board) -> list[Point]:
    points: list[Point] = []
    for answer in answers:
        topic = answer.get("topic", "")
        if topic == MORE and not wording.says_nothing(answer["text"]) and (asking := _asking(points)):
            subject = wording.telling(answer["question"])
            best = max(asking, key=lambda place: len(subject & wording.telling(points[place].words)))
            points[best] = points[best].model_copy(update={"words": f"{points[best].words}\n{answer['text']}"})
            continue
        for words, about in _passages(answer["text"], board, listed=bool(topic)):
            if topic == MOST and (place := _said_before(words, points)) is not None:
                points[place] = points[place].model_copy(update={"first": True})
            else:
                points += _points(words, about, topic, board)
    return points


def overlap(one: str, other: str) -> bool:
    """Whether one passage of the user's holds a sentence of the other."""
    pairs = ((part, whole) for text, whole in ((one, other), (other, one)) for part in wording.sentences(text))
    return any(folded(part).strip(".!") in folded(whole) for part, whole in pairs)


def _passages(text: str, board: Board, *, listed: bool) -> list[tuple[str, About]]:
    """A sentence belongs with the one before, unless it plainly turns to something else."""
    spans: list[tuple[int, int, About]] = []
    end, closed = 0, True
    for sentence in () if listed and wording.says_nothing(text) else wording.sentences(text):
        start = text.index(sentence, end)
        end, about = start + len(sentence), wording.subject(sentence, board.cards.values())
        alone = bool(wording.orders(sentence)) or wording.is_only_a_hint(sentence) or wording.sentiment(sentence) > 0
        earlier = text[spans[-1][0] : start] if spans else ""
        near, before = (wording.related(words, board.cards.values())[0] for words in (sentence, earlier))
        fresh = wording.ids(sentence) or near not in (None, before) or re.match(_FRESH, sentence, re.IGNORECASE)
        # After words on Bob, a new subject may be the project's, which must not reach Bob's repository unasked.
        turned = spans and spans[-1][2] == "bob" and not about and re.match(r"(?i)the|our|my", sentence)
        if closed or alone or fresh or turned or about not in (None, spans[-1][2]):
            spans.append((start, end, about or ("unclear" if turned and not (fresh or closed) else "project")))
        else:
            spans[-1] = (spans[-1][0], end, spans[-1][2])
        closed = alone
    return [(text[start:end], about) for start, end, about in spans]


def _points(words: str, about: About, topic: str, board: Board) -> Iterator[Point]:
    if wording.is_only_a_hint(words):
        yield Point(words=words, about="bob", action="none")
        return
    mood = wording.sentiment(words) or (-1 if topic == WRONG else int(topic == WORKS and not wording.wishes(words)))
    if orders := wording.orders(words):
        for action, named in orders.items():
            yield Point(words=words, action=action, tasks=tuple(named), sentiment=-(action == "reopen"))
        return
    near, same = wording.related(words, board.cards.values())
    named = wording.ids(words)
    linked = [board.cards[name] for name in named if name in board.cards] or ([near] if near else [])
    point = Point(
        words=words,
        about=about,
        sentiment=mood,
        tasks=tuple(named or (card.id for card in linked)),
        first=topic == MOST or wording.is_urgent(words),
    )
    if mood > 0 and topic not in (MOST, MORE):
        yield point.model_copy(update={"action": "none", "about": "bob" if about == "bob" else "project"})
    elif (named or same) and (open_ones := tuple(card.id for card in linked if card.status != DONE)):
        only_urges = topic == MOST and wording.telling(words) <= wording.telling(" ".join([*named, linked[0].title]))
        yield point.model_copy(update={"action": "up" if only_urges else "note", "tasks": open_ones})
    else:
        yield point


def _said_before(words: str, points: Sequence[Point]) -> int | None:
    """The place of the point that an answer on what matters most only names again."""
    said = wording.telling(words) - wording.telling("fixing fixed important matters bug problem issue thing")
    return next((place for place in _asking(points) if said <= wording.telling(points[place].words)), None)


def _asking(points: Sequence[Point]) -> list[int]:
    return [place for place, point in enumerate(points) if point.action in ("add", "note")]
