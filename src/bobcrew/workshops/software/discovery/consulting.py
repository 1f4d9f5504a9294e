"""Shows a model the facts and the key files, and has its answer vetted."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from bobcrew.runtime import prompts
from bobcrew.runtime.agents.lookup import agent_named
from bobcrew.runtime.ask import StandIn, ask
from bobcrew.runtime.errors import UnusableAnswer
from bobcrew.runtime.jobs.context import Context
from bobcrew.workshops.software import checkouts
from bobcrew.workshops.software.discovery import documents, excerpts, prose, reading, secrecy, vetting
from bobcrew.workshops.software.discovery.findings import Account, Facts
from bobcrew.workshops.software.discovery.reading import Tree
from bobcrew.workshops.software.discovery.vetting import Analysis, Vetting

LISTED_FILES = 150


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
    return prompts.render(
        __package__,
        "analysis",
        name=facts.name,
        facts=prose.paragraphs(*(f"## {name}\n\n{body}" for name, body in measured.items() if body)),
        known=prose.bullets(known) or "(none)",
        count=f"{len(listed):,} of {len(own):,}",
        files="\n".join(listed),
        excerpts=excerpts.of(tree, facts),
        most=vetting.MAX_ITEMS,
    )


@contextmanager
def _copy(tree: Tree, under: Path) -> Iterator[Path]:
    with checkouts.throwaway(tree.root, tree.commit, under) as folder:
        for path in filter(secrecy.holds_secrets, tree.files):
            (folder / path).unlink(missing_ok=True)
        yield folder
