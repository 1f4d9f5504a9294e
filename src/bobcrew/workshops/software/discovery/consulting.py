"""Shows a model the facts and the key files, and has its answer vetted."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import zip_longest
from pathlib import Path

from bobcrew.runtime import prompts
from bobcrew.runtime.agents.lookup import agent_named
from bobcrew.runtime.ask import StandIn, ask
from bobcrew.runtime.errors import UnusableAnswer
from bobcrew.runtime.jobs.context import Context
from bobcrew.workshops.software import checkouts
from bobcrew.workshops.software.discovery import documents, prose, reading, secrecy, vetting
from bobcrew.workshops.software.discovery.findings import Account, Facts
from bobcrew.workshops.software.discovery.reading import Tree
from bobcrew.workshops.software.discovery.vetting import Analysis, Vetting

EXCERPT_CHARACTERS = 48_000
"""With the rest of the prompt and the answer, this fits a context of 32,000 tokens."""
KEY_FILES = 24
SUPPORTING_CHARACTERS = 3000
"""Of a README, a manifest or a test, which must not crowd out the code."""
LINE_CHARACTERS = 200
LISTED_FILES = 150
_GUIDE = re.compile(r"(?:readme|contributing|agents|claude)(?:\.\w+)?|makefile", re.IGNORECASE)


def consult(context: Context, tree: Tree, facts: Facts, agent: str) -> Account:
    """Raises if the model or the agent cannot be reached. An answer that is of no use gives an empty account."""
    home, stand_in = context.home, None
    if home.settings.has_model:
        author = f"the model {home.settings.model}"
    elif agent:
        stand_in = StandIn(agent=agent_named(agent, home.settings), scratch=lambda: _copy(tree, home.path / "scratch"))
        author = f"the {stand_in.agent.name} agent"
    else:
        return Account(absence="No model or coding agent was set up.")
    try:
        analysis = ask(
            home,
            prompt(tree, facts),
            Analysis,
            purpose="discovery",
            stand_in=stand_in,
            job=context.job.id,
            check=context.check,
        )
    except UnusableAnswer as error:
        return Account(absence=f"T{author[1:]} gave no usable answer.", vetoes=(("the whole answer", str(error)),))
    return Vetting(
        files=tree.files,
        lines=cache(lambda path: reading.lines_in(tree.read([path]).get(path, ""))),
        foreign=lambda path: tree.files[path].foreign,
        libraries={name for manifest in facts.manifests for name in (manifest.name, *manifest.needs, *manifest.tools)},
    ).account(analysis, author)


def prompt(tree: Tree, facts: Facts) -> str:
    own = [path for path, file in tree.files.items() if not (file.foreign or secrecy.holds_secrets(path))]
    listed = sorted(sorted(own, key=lambda path: (tree.files[path].test, path.count("/")))[:LISTED_FILES])
    measured = documents.architecture_sections(facts, Account())
    known = (f"{item.title} ({', '.join(map(str, item.references[:3]))})" for item in facts.debt)
    supporting, key = _key_files(tree, facts)
    texts = tree.shareable([*supporting, *key])
    texts = {path: text for path, text in texts.items() if text.strip() and not reading.is_generated(text)}
    sizes = {path: len(_numbered(text)) for path, text in texts.items()}
    wanted = {path: min(size, SUPPORTING_CHARACTERS) if path in supporting else size for path, size in sizes.items()}
    room = shares(wanted, EXCERPT_CHARACTERS)
    return prompts.render(
        __package__,
        "analysis",
        name=facts.name,
        facts=prose.paragraphs(*(f"## {name}\n\n{body}" for name, body in measured.items() if body)),
        known=prose.bullets(known) or "(none)",
        count=f"{len(listed):,} of {len(own):,}",
        files="\n".join(listed),
        excerpts=prose.paragraphs(*(_excerpt(path, text, room[path]) for path, text in texts.items())),
        most=vetting.MAX_ITEMS,
    )


def shares(wanted: dict[str, int], total: int) -> dict[str, int]:
    """Equal shares of `total`, where what one does not need goes to the others."""
    given = {}
    for place, name in enumerate(sorted(wanted, key=wanted.__getitem__)):
        given[name] = min(wanted[name], total // (len(wanted) - place))
        total -= given[name]
    return given


def _key_files(tree: Tree, facts: Facts) -> tuple[list[str], list[str]]:
    """Those that tell of the project, and those that are its code."""
    guides = [path for path in tree.files if _GUIDE.fullmatch(path)]
    tests = sorted((file for file in tree.files.values() if file.language and file.test), key=lambda file: -file.size)
    supporting = [*guides, *(manifest.path for manifest in facts.manifests[:2]), *(file.path for file in tests[:1])]
    sources = sorted((f for f in tree.files.values() if f.language and not f.test), key=lambda file: -file.size)
    kinds: Sequence[Sequence[str]] = (
        facts.central,
        [entry.path for entry in facts.entries if tree.files[entry.path].language],
        [file.path for file in sources[:KEY_FILES]],
    )
    ordered = dict.fromkeys(path for row in zip_longest(*kinds) for path in row if path and path not in supporting)
    return supporting, list(ordered)[:KEY_FILES]


def _numbered(text: str) -> str:
    """Without blank lines, whose numbers would only take room."""
    rows = enumerate(text.split("\n"), start=1)
    return "".join(f"{number}: {row[:LINE_CHARACTERS]}\n" for number, row in rows if row.strip())


def _excerpt(path: str, text: str, room: int) -> str:
    whole = _numbered(text).replace("</file>", "<\\/file>")
    shown = whole[: whole.rfind("\n", 0, room) + 1] if len(_numbered(text)) > room else whole
    extent = "whole" if shown == whole else "only its start"
    return f'<file path="{path}" lines="{reading.lines_in(text)}" shown="{extent}">\n{shown}</file>'


@contextmanager
def _copy(tree: Tree, under: Path) -> Iterator[Path]:
    with checkouts.throwaway(tree.root, tree.commit, under) as folder:
        for path in filter(secrecy.holds_secrets, tree.files):
            (folder / path).unlink(missing_ok=True)
        yield folder
