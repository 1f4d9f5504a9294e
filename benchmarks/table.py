"""A benchmark's rows, and their place in docs/performance.md."""

from collections.abc import Sequence
from dataclasses import dataclass

BEGIN, END = "<!-- scripts/benchmark writes from here -->", "<!-- to here -->"
_RESULTS = "| benchmark | work | result | peer | target | holds |\n| --- | --- | --- | --- | --- | --- |"
_RUNS = "| measured | benchmarks |\n| --- | --- |"


@dataclass(frozen=True)
class Row:
    work: str
    result: str
    peer: str = ""
    target: str = ""
    holds: bool | None = None
    """None where there is no target."""

    def line(self, name: str) -> str:
        verdict = {True: "yes", False: "**no**", None: ""}[self.holds]
        cells = (_link(name), self.work, self.result, self.peer, self.target, verdict)
        return f"| {' | '.join(' '.join(cell.replace('|', '/').split()) for cell in cells)} |"


def against(work: str, ours: float, peer: str, theirs: float, most: float | None = None, unit: str = "s") -> Row:
    """A row whose target is at most so many times the peer's figure."""
    result, other = f"{amount(ours, unit)}: {ours / theirs:.2f} times", f"{peer}: {amount(theirs, unit)}"
    if most is None:
        return Row(work, result, other)
    return Row(work, result, other, f"at most {most:g} times", bool(ours <= most * theirs))


def within(work: str, ours: float, most: float, peer: str = "", unit: str = "s") -> Row:
    return Row(work, amount(ours, unit), peer, f"at most {amount(most, unit)}", bool(ours <= most))


def amount(value: float, unit: str = "s") -> str:
    if unit == "s" and value < 1:
        value, unit = value * 1000, "ms"
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def renewed(page: str, order: Sequence[str], name: str, rows: Sequence[Row], run: str) -> str:
    """The page with one benchmark's rows replaced. `run` says when and on what they were measured."""
    before, _, rest = page.partition(BEGIN)
    old, end, after = rest.partition(END)
    if not end:
        raise ValueError(f"The page needs the line {BEGIN} and, after it, {END}.")
    results, _, runs = old.partition(_RUNS)
    lines = {one: [line for line in results.splitlines() if line.startswith(f"| {_link(one)} |")] for one in order}
    lines[name] = [row.line(name) for row in rows]
    pairs = [line.strip("| ").split(" | ") for line in runs.strip().splitlines()]
    measured = {one: when for when, names in pairs for one in names.split(", ")} | {name: run}
    together: dict[str, list[str]] = {}
    for one in filter(measured.__contains__, order):
        together.setdefault(measured[one], []).append(one)
    table = [_RESULTS, *(line for one in order for line in lines[one]), "", _RUNS]
    table += [f"| {when} | {', '.join(names)} |" for when, names in together.items()]
    return "\n".join([before + BEGIN, "", *table, "", END + after])


def _link(name: str) -> str:
    return f"[{name}](#{name})"
