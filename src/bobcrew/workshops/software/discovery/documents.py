"""The three documents that discovery writes. Pure."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from bobcrew.runtime.numerals import counted
from bobcrew.workshops.software.discovery import prose, reading
from bobcrew.workshops.software.discovery.findings import (
    SEVERITIES,
    Account,
    Debt,
    Facts,
    KeyFile,
    Manifest,
    Reference,
    ranked,
)
from bobcrew.workshops.software.discovery.imports import TRACED
from bobcrew.workshops.software.discovery.prose import bullets, code, inline, paragraphs, some

ARCHITECTURE, KNOWLEDGE, DEBT = "docs/architecture.md", ".ai/knowledge.md", "docs/technical-debt.md"
PATHS = (ARCHITECTURE, KNOWLEDGE, DEBT)
LISTED_IMPORTS = 6
LISTED_DEFINITIONS = 15
LISTED_DEPENDENCIES = 30
SCRIPT_CHARACTERS = 120
_ORIGINS = {True: "found by code", False: "a model's judgement"}


def written(facts: Facts, account: Account, existing: Mapping[str, str]) -> dict[str, str]:
    """By path. Every line of an `existing` text is kept."""
    items, source = all_debt(facts, account), provenance(facts, account)
    contents = {
        ARCHITECTURE: ("Architecture", source, architecture_sections(facts, account)),
        KNOWLEDGE: ("Repository knowledge", source, _knowledge_sections(facts, account)),
        DEBT: ("Technical debt", f"{tally(items)} {source}", _debt_sections(facts, account, items)),
    }
    return {path: prose.merged(existing.get(path, ""), *content) for path, content in contents.items()}


def all_debt(facts: Facts, account: Account) -> list[Debt]:
    return ranked((*facts.debt, *account.debt))


def tally(items: Sequence[Debt]) -> str:
    counts = Counter(item.severity for item in items)
    kinds = ", ".join(f"{counts[severity]} {severity}" for severity in SEVERITIES if counts[severity])
    return f"{counted(len(items), 'debt item')}: {kinds}." if items else "No debt was found."


def provenance(facts: Facts, account: Account) -> str:
    opening = f"Written by Bob from commit {code(facts.commit[:10])}."
    if not account.author:
        return f"{opening} {inline(account.absence)} So this holds only what code measured, and no interpretation."
    return (
        f"{opening} Code measured the figures and the imports. The explanations are by {inline(account.author)}: code "
        "checked that the files and lines they name exist, and not that what they say is true."
    )


def size(facts: Facts) -> str:
    measures = facts.measures
    if not measures.files:
        return "None of its files is in a language that Bob can measure."
    shares = [(name, round(100 * lines / max(measures.lines, 1))) for name, lines in measures.languages.items()]
    shown = [f"{name} ({share}%)" for name, share in shares if share] if len(shares) > 1 else []
    return (
        f"{'About ' * measures.estimated}{counted(measures.lines, 'line')} of {', '.join(shown) or shares[0][0]} in "
        f"{counted(measures.files, 'file')}, with {counted(measures.test_files, 'test file')} among them."
    )


def architecture_sections(facts: Facts, account: Account) -> dict[str, str]:
    top = [manifest for manifest in facts.manifests if manifest.description and "/" not in manifest.path]
    said = [f"{code(each.path)} describes it as: {inline(each.description[:300])}" for each in top[:1]]
    return {
        "Purpose": paragraphs(*(account.overview or said), size(facts)),
        "Parts": _parts(facts, account),
        "Entry points": bullets(f"{code(str(entry))}: {entry.note}" for entry in facts.entries),
        "How it works": "\n".join(f"{number}. {step}" for number, step in enumerate(account.flow, start=1)),
        "Data": bullets(account.data),
        "Key files": bullets(_outline(file) for file in facts.key_files if file.defines),
        "Dependencies": bullets(map(_dependencies, facts.manifests)),
        "Tests and checks": _testing(facts),
    }


def _parts(facts: Facts, account: Account) -> str:
    paths = [part.path for part in facts.parts]
    rows = [
        (
            code(part.path) + " (its own files)" * (part.path == "./" or _has_inner(part.path, paths)),
            account.roles.get(part.path) or (part.summary and f"\u201c{inline(part.summary)}\u201d"),
            f"{part.files:,}" * any(other.files > 1 for other in facts.parts),
            f"{part.lines:,}",
            some([_short(path, paths) for path in part.imports], LISTED_IMPORTS),
        )
        for part in facts.parts
    ]
    others = (f"{code(path)}: {role}" for path, role in account.roles.items() if path not in paths)
    unlisted = facts.measures.files - facts.measures.test_files - sum(part.files for part in facts.parts)
    return paragraphs(
        prose.table(("part", "its job", "files", "lines", "imports"), rows),
        f"Smaller parts hold {counted(unlisted, 'more file')}." * bool(unlisted),
        bullets(others),
    )


def _has_inner(path: str, paths: Sequence[str]) -> bool:
    return path.endswith("/") and any(other != path and other.startswith(path) for other in paths)


def _short(path: str, paths: Sequence[str]) -> str:
    """A folder's own name, if no other part has it."""
    name = path[path.rfind("/", 0, -1) + 1 :]
    return name if path.endswith("/") and sum(f"/{other}".endswith(f"/{name}") for other in paths) == 1 else path


def _outline(file: KeyFile) -> str:
    names = [f"{code(name)} ({line})" for name, line in file.defines.items()]
    more = ", and more" * (len(names) > LISTED_DEFINITIONS)
    return f"{code(file.path)} defines, at these lines: {', '.join(names[:LISTED_DEFINITIONS])}{more}."


def _dependencies(manifest: Manifest) -> str:
    needs = some(manifest.needs, LISTED_DEPENDENCIES) or "none found for run time"
    tools = f" For development: {some(manifest.tools, LISTED_DEPENDENCIES)}." * bool(manifest.tools)
    return f"{code(manifest.path)}: {needs}.{tools}"


def _testing(facts: Facts) -> str:
    places = (code(path) + f" ({counted(n, 'file')})" * path.endswith("/") for path, n in facts.tests.items())
    lines = [
        f"Tests: {', '.join(places) or 'none found'}.",
        f"Checks: {some(facts.checks) or 'none configured'}.",
        f"Continuous integration: {some(facts.automation) or 'none found'}.",
    ]
    return bullets(lines)


def _knowledge_sections(facts: Facts, account: Account) -> dict[str, str]:
    scripts = [each for manifest in facts.manifests if "/" not in manifest.path for each in manifest.scripts.items()]
    commands = [
        *(f"Set up a fresh copy: {code(setup)}" for setup in [facts.setup] if setup),
        *(f"Check a change: {code(check)}" for check in facts.checks),
        *(f"{code(f'npm run {name}')} runs {code(line[:SCRIPT_CHARACTERS])}" for name, line in scripts[: prose.LISTED]),
    ]
    busy = ", ".join(f"{code(path)} ({count})" for path, count in facts.churn.items())
    places = [
        f"The design is in {code(ARCHITECTURE)}, and the known problems are in {code(DEBT)}.",
        *[f"The tests are in {some(list(facts.tests))}."] * bool(facts.tests),
        *[f"Most imported, so a change reaches furthest: {some(facts.central, 5)}."] * bool(facts.central),
        *[f"Changed most in recent commits: {busy}."] * bool(busy),
    ]
    return {
        "Before you change anything": bullets(account.knowledge),
        "Commands": bullets(commands),
        "Where to look": bullets(places),
    }


def _debt_sections(facts: Facts, account: Account, items: Sequence[Debt]) -> dict[str, str]:
    sections = {
        f"{number}. {_heading(item)}": f"**{item.severity.capitalize()}**, {_ORIGINS[item.measured]}. " + details(item)
        for number, item in enumerate(items, start=1)
    }
    measures = facts.measures
    untraced = [language for language in measures.languages if language not in (*TRACED, "HTML", "CSS")]
    sampled = f"Code read {facts.files_read:,} of the {measures.files:,} files of code, so there may be more."
    limits = [
        "Code looks for failing or missing checks, code with no test, long files, folders that import each other, and "
        f"comments that mark unfinished work. It counts changes in the last {reading.RECENT_COMMITS} commits.",
        *[sampled] * measures.estimated,
        *[f"Imports are not traced in {', '.join(untraced)}."] * bool(untraced),
        *[f"Left out as vendored or generated: {counted(facts.left_out, 'file')}."] * bool(facts.left_out),
        *["The model was given excerpts of the key files, so this is no full review."] * bool(account.author),
        *[dropped(account)] * bool(account.vetoes),
    ]
    return sections | {"The largest files": _places(facts.largest), "How this was found": bullets(limits)}


def _heading(item: Debt) -> str:
    """Markdown would show the middle of `__init__.py` in bold."""
    return inline(item.title if "`" in item.title else re.sub(r"\S*__\S*", r"`\g<0>`", item.title))


def details(item: Debt) -> str:
    places = _places(item.references)
    return paragraphs(item.problem or "It shows here:", places, f"To do: {item.remedy}" * bool(item.remedy))


def _places(references: Sequence[Reference]) -> str:
    return bullets(code(str(each)) + f": {each.note}" * bool(each.note) for each in references)


def dropped(account: Account) -> str:
    return f"Code dropped {counted(len(account.vetoes), 'proposal')} that did not hold. `bob why` gives the reasons."
