"""Sees to it that nothing the user asked for is lost on its way through a model. Pure."""

import re
from collections.abc import Mapping, Sequence

from bobcrew.workshops.software.feedback import reading, vetting, wording
from bobcrew.workshops.software.feedback.points import About, Board, Point

_GOING_ON = r"(?:it|its|they|this|that|then|so|which|there)\b"


def completed(
    proposed: Sequence[Point], answers: Sequence[Mapping[str, str]], board: Board, given: About | None = None
) -> list[Point]:
    """A model's points, and those of the rules for each passage that it left out or did nothing about."""
    proposed = [_placed(point, given) for point in proposed]
    lost = vetting.vet(settled_ones := [settled(point) for point in proposed], board)[1]
    heard = [point for point in settled_ones if point not in lost]
    left: list[Point] = []
    for own in reading.read(answers, board):
        if not _covers(heard, own):
            left.append(own)
            continue
        # The rules join sentences that a model may have told apart, and then passed one over.
        for part in wording.sentences(own.words):
            fresh = wording.sentiment(part) < 0 and not re.match(_GOING_ON, part, re.IGNORECASE)
            if fresh and not any(reading.overlap(part, point.words) for point in proposed):
                left += reading.read([{"text": part}], board)
    for point in lost:
        if not any(other.action != "none" and reading.overlap(point.words, other.words) for other in (*heard, *left)):
            left += [own for own in reading.read([{"text": point.words}], board) if own not in left]
    return [*proposed, *(_placed(point, given) for point in left)]


def settled(point: Point, about: About | None = None) -> Point:
    """An unclear point taken one way: by default, the likelier."""
    return point.model_copy(update={"about": about or point.leaning}) if point.about == "unclear" else point


def _covers(heard: Sequence[Point], own: Point) -> bool:
    def believed(point: Point) -> bool:
        """That nothing is to be done is never believed of a complaint."""
        harmless = point.sentiment > 0 or (point.sentiment == 0 and not wording.wishes(own.words))
        return point.action != "none" or own.action == "none" or (own.sentiment >= 0 and harmless)

    return any(believed(point) and reading.overlap(own.words, point.words) for point in heard)


def _placed(point: Point, given: About | None) -> Point:
    if wording.is_only_a_hint(point.words):
        return point.model_copy(update={"action": "none", "about": given or "bob"})
    return point.model_copy(update={"about": given or point.about})
