"""Measures a commit: all that discovery can say without a model."""

import re
from itertools import islice, zip_longest

from bobcrew.runtime.unicode import encodable
from bobcrew.workshops.software import measuring
from bobcrew.workshops.software.config import Config
from bobcrew.workshops.software.discovery import debt, imports, manifests, outlines, reading, structure
from bobcrew.workshops.software.discovery.findings import Facts, KeyFile, Part, Reference, ranked
from bobcrew.workshops.software.discovery.reading import Tree
from bobcrew.workshops.software.gates import Baseline

MAX_MANIFESTS = 20
MAX_ENTRIES = 12
BUSIEST_FILES = 8
KEY_FILES = 12
LARGEST_FILES = 5
MAX_DEFINITIONS = 100
_AUTOMATION = re.compile(
    r"\.(?:github|gitea|forgejo)/workflows/|\.circleci/|\.ci/|(?:\.gitlab-ci|\.travis|azure-pipelines)\.yml$|Jenkinsfile$"
)


def survey(tree: Tree, config: Config, baseline: Baseline) -> Facts:
    code, changes = reading.code_of(tree), reading.churn(tree)
    own = sorted((f.path for f in tree.files.values() if not (f.foreign or f.test)), key=lambda p: p.count("/"))
    found = tree.shareable(list(filter(manifests.is_manifest, own))[:MAX_MANIFESTS])
    declared = [manifests.parsed(path, text) for path, text in found.items()]
    traced = imports.traced(code.files, code.texts, declared)
    parts = structure.divided({file.path: code.lines[file.path] for file in code.sources})
    anchor = Reference(path=_anchor(tree, [*found, "Makefile", *(file.path for file in code.sources), *own]))
    automation = tuple(path for path in tree.files if _AUTOMATION.match(path))[:MAX_ENTRIES]
    items = [
        *(debt.failing_checks(baseline, anchor, tree.files) if config.checks else [debt.no_checks(anchor)]),
        *debt.untested(code, traced, changes),
        *debt.long_files(code, changes),
        *debt.cycles(structure.crossings(parts, traced)),
        *debt.marks(tree.shareable([path for path, text in code.texts.items() if debt.may_have_marks(text)])),
        *[debt.no_automation(anchor, config.commands)] * bool(config.checks and not automation),
    ]
    central, largest = structure.central(code, traced), debt.largest(code)[:KEY_FILES]
    sources = {file.path for file in code.sources}
    busiest = [(path, count) for path, count in changes.most_common() if count > 1 and path in sources]
    # The way in, what all else builds on, and where the work is done, each in turn.
    kinds = (structure.exposed(declared, code), central, [path for path, _ in busiest], largest)
    key = [path for row in zip_longest(*kinds) for path in row if path]
    return Facts(
        name=encodable(tree.root.name),
        commit=tree.commit,
        measures=measuring.measures_of(code.files, {path: code.lines[path] for path in code.texts}),
        files_read=len(code.texts),
        left_out=sum(bool(file.foreign or file.language) for file in tree.files.values()) - len(code.files),
        parts=_with_summaries(tree, structure.described(parts, code.lines, traced)),
        central=tuple(central),
        key_files=_key_files(tree, key),
        largest=tuple(debt.sized(path, code, changes) for path in largest[:LARGEST_FILES]),
        entries=(*(entry for each in declared for entry in each.entries), *structure.programs(code))[:MAX_ENTRIES],
        manifests=tuple(declared),
        tests=structure.test_places(code),
        checks=config.commands,
        setup=config.setup,
        automation=automation,
        churn=dict(busiest[:BUSIEST_FILES]),
        debt=tuple(ranked(items)),
    )


def _with_summaries(tree: Tree, parts: list[Part]) -> tuple[Part, ...]:
    fronts = structure.fronts(parts)
    texts = tree.shareable([path for paths in fronts.values() for path in paths if path in tree.files])
    said = {name: next((texts[path] for path in paths if path in texts), "") for name, paths in fronts.items()}
    return tuple(part.model_copy(update={"summary": outlines.summary(said[part.path])}) for part in parts)


def _key_files(tree: Tree, paths: list[str]) -> tuple[KeyFile, ...]:
    texts = tree.shareable(list(dict.fromkeys(paths))[:KEY_FILES])
    defined = {path: dict(islice(outlines.definitions(text), MAX_DEFINITIONS)) for path, text in texts.items()}
    return tuple(KeyFile(path=path, defines=names) for path, names in defined.items())


def _anchor(tree: Tree, candidates: list[str]) -> str:
    """The file that stands for the project as a whole. It should have a first line to point at."""
    present = [path for path in (*candidates, *tree.files) if path in tree.files]
    return min(present, key=lambda path: not tree.files[path].size, default=".")
