"""The message that comes with the files. It says only what code saw. Pure."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath

from bobcrew.runtime.errors import BobError
from bobcrew.runtime.numerals import counted
from bobcrew.workshops.writing import checking, figures, marks
from bobcrew.workshops.writing.checking import Judgement
from bobcrew.workshops.writing.plan import Delivery

MAX_LISTED = 15


def missing(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(marks.missing("\n".join(texts)))


def unflagged(texts: Mapping[str, str], known: str) -> list[str]:
    counts = {name: len(figures.unconfirmed(text, known)) for name, text in texts.items()}
    return [
        f"{name}.md has {count} prices or dates that are not from you or a source, too many to mark. Check them all."
        for name, count in counts.items()
        if count > figures.MAX_FLAGS
    ]


def verdict(judgement: Judgement | None, revisions: int, error: BobError | None) -> str:
    if judgement is None:
        return f"The audit could not run, so the text is not checked against the brief. {error}"
    total = judgement.met + len(judgement.faults) + len(judgement.unjudged)
    if len(judgement.unjudged) == total:
        said = "The auditor gave no usable verdict, so the text is not checked against the brief."
    else:
        after = f", after {counted(revisions, 'revision')}" * bool(revisions)
        share = "every point" if judgement.met == total else f"{judgement.met} of {total} points"
        said = f"The auditor checked it against the brief, and found {share} met{after}."
        said += f" It gave no verdict on: {'; '.join(judgement.unjudged)}." * bool(judgement.unjudged)
    return said + f" The work then stopped. {error}" * bool(error)


def delivered(delivery: Delivery, texts: Mapping[str, str], verdict: str, remarks: Sequence[str]) -> str:
    lines = [
        f"{each.title}: {' and '.join(file.name for file in each.files)}, {checking.length(texts[each.name]):,} words."
        for each in delivery.documents
    ]
    folders = dict.fromkeys(str(PurePath(path).parent) for each in delivery.documents for path in each.copies)
    has_word = any(file.name.endswith(".docx") for each in delivery.documents for file in each.files)
    parts = [
        "\n".join(lines),
        verdict,
        _listed("Still not as the brief asks:", delivery.unmet),
        _listed("Tell me these and I will put them in. They are marked [MISSING: …]:", delivery.missing),
        _listed(f"Not from you or a source, marked {figures.FLAG}:", figures.flags("\n".join(texts.values()))),
        "" if has_word else 'For a copy to print, ask for it "as Word too".',
        "\n".join([*remarks, *(f"To edit by hand, use the copy in {folder}" for folder in folders)]),
    ]
    return "\n\n".join(filter(None, parts))


def _listed(heading: str, items: Sequence[str]) -> str:
    more = [f"and {len(items) - MAX_LISTED} more"] * (len(items) > MAX_LISTED)
    return "\n- ".join([heading, *items[:MAX_LISTED], *more]) if items else ""
