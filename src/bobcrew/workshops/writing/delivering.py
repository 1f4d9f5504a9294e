"""From drafts to the files that the user gets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bobcrew.bots import citing, links
from bobcrew.bots.tools.kit import Source
from bobcrew.runtime import files
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.jobs.context import Context
from bobcrew.workshops.writing import copies, figures, sent
from bobcrew.workshops.writing.desk import LASTING
from bobcrew.workshops.writing.marks import Evidence
from bobcrew.workshops.writing.plan import Commission, Delivered
from bobcrew.workshops.writing.sections import SOURCES, Draft


@dataclass(frozen=True, kw_only=True)
class Handed:
    documents: tuple[Delivered, ...]
    remarks: tuple[str, ...]
    whole: bool
    """Whether every file that was promised was made."""


def finished(draft: Draft, evidence: Evidence, sources: Sequence[Source]) -> str:
    """With its gaps and unconfirmed figures marked, and the pages that it rests on listed."""
    bodies = {key: body or f"[MISSING: the text of {key}]" * bool(key) for key, body in draft.bodies.items()}
    listed = {links.key(address) for address in links.within(bodies.get(SOURCES, ""))}
    linked = {links.key(address) for address in links.within(draft.text)}
    used = {
        key: source
        for source in sorted(sources, key=lambda source: source.read)
        if (key := links.key(source.url)) not in listed and (source.read or key in linked)
    }
    if used:
        bodies[SOURCES] = "\n".join([bodies.get(SOURCES, ""), *map(citing.entry, used.values())]).strip()
    return figures.flagged(Draft(draft.title, bodies).text, evidence.text)


def hand_over(work: Commission, context: Context, texts: Mapping[str, str]) -> Handed:
    folder = copies.folder_of(context.home, work)
    stems = context.once(f"{LASTING}names", dict[str, str], lambda: _stems(work, folder))
    documents, remarks, whole = [], [], True
    pictures = sent.pictures(context.home.store, work) if work.docx else []
    for name, about in {each.name: each for each in (*work.earlier, *work.documents)}.items():
        made = {".md": texts[name].encode()}
        if work.docx and (word := _as_word(texts[name], about.title, pictures)):
            made[".docx"] = word
        elif work.docx:
            remarks.append(f"{name}.docx could not be made with all of the text, so use the Markdown.")
            whole = False
        saved = []
        # A room's folder on another's worker is of no use to the person, who gets the attached files.
        for ending, data in () if context.is_away else made.items():
            path = folder / f"{stems[name]}{ending}"
            try:
                kept = files.write(path, data, backups=context.home.backups)
            except BadInput as error:
                remarks.append(f"{error} The file is attached all the same.")
                continue
            saved.append(str(path))
            remarks += [f"The earlier {path.name} is kept at {kept}"] * bool(kept)
        kept_files = tuple(context.keep(f"{name}{ending}", data) for ending, data in made.items())
        documents.append(
            Delivered(name=name, title=about.title, author=about.author, files=kept_files, copies=tuple(saved))
        )
    return Handed(documents=tuple(documents), remarks=tuple(remarks), whole=whole)


def _stems(work: Commission, folder: Path) -> dict[str, str]:
    """A delivered document keeps its file, and a new one takes no other's."""
    saved = {each.name: Path(each.copies[0]) for each in work.earlier if each.copies}
    stems = {name: path.stem for name, path in saved.items() if path.parent == folder}
    for name in dict.fromkeys(each.name for each in (*work.earlier, *work.documents)):
        stems[name] = stems.get(name) or copies.free_stem(folder, name, stems.values())
    return stems


def _as_word(text: str, title: str, pictures: Sequence[bytes]) -> bytes | None:
    from bobcrew.workshops.writing import word, word_reading

    data = word.render(text, title, pictures)
    return data if word_reading.holds(data, text) else None
