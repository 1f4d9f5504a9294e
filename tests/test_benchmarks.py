"""The table of results, and the running of benchmarks. Nothing here is timed."""

import importlib
import sys

import pytest

from benchmarks import running, table
from benchmarks.table import Row

EMPTY = f"Before\n{table.BEGIN}\n{table.END}\nAfter\n"
ORDER = ("first", "second")
ROW = 'print(\'{"work": "Some work", "result": "1 s"}\', flush=True)'


def test_a_benchmark_renews_only_its_own_rows_and_date():
    page = table.renewed(EMPTY, ORDER, "second", [Row("Old", "1 s"), Row("Gone", "2 s")], "Monday")
    page = table.renewed(page, ORDER, "first", [Row("A | b", "3\ns", "xargs", "4 s", True)], "Monday")
    assert "| Monday | first, second |" in page
    page = table.renewed(page, ORDER, "second", [Row("New", "5 s", holds=False)], "Tuesday")
    assert [line for line in page.splitlines() if line and not line.startswith(("| ---", "<!--"))] == [
        "Before",
        "| benchmark | work | result | peer | target | holds |",
        "| [first](#first) | A / b | 3 s | xargs | 4 s | yes |",
        "| [second](#second) | New | 5 s |  |  | **no** |",
        "| measured | benchmarks |",
        "| Monday | first |",
        "| Tuesday | second |",
        "After",
    ]


def test_a_page_without_its_markers_is_refused():
    with pytest.raises(ValueError, match="needs the line"):
        table.renewed(f"Before\n{table.BEGIN}\nAfter\n", ORDER, "first", [], "Monday")


def test_a_target_holds_up_to_its_figure():
    assert [table.against("Work", ours, "peer", 2, 0.25).holds for ours in (0.5, 0.501)] == [True, False]
    assert [table.within("Work", ours, 0.5).holds for ours in (0.5, 0.501)] == [True, False]
    assert table.against("Work", 0.5, "peer", 2) == Row("Work", "500 ms: 0.25 times", "peer: 2 s")


def test_every_benchmark_has_its_method_in_the_docs():
    page = running.PAGE.read_text()
    assert [line.removeprefix("### ") for line in page.splitlines() if line.startswith("### ")] == list(running.NAMES)


@pytest.mark.slow
def test_the_run_goes_on_past_a_benchmark_that_fails_or_cannot_start(tmp_path, monkeypatch):
    (page := tmp_path / "performance.md").write_text(EMPTY)
    monkeypatch.setenv("BOB_API_KEY", "not for benchmarks")
    commands = {
        "sprint": [sys.executable, "-c", f"{ROW}; raise SystemExit(3)"],
        "state": [str(tmp_path / "missing")],
        "design": [sys.executable, "-c", f"import os; assert 'BOB_API_KEY' not in os.environ; {ROW}"],
    }
    for name, value in {"PAGE": page, "ROOT": tmp_path, "command": commands.get}.items():
        monkeypatch.setattr(running, name, value)
    assert running.main(list(commands)) == 1
    assert [line.split(" | ")[1] for line in page.read_text().splitlines() if line.startswith("| [")] == [
        *("Some work", "The benchmark did not finish"),
        *("The benchmark could not start", "Some work"),
    ]
    assert running.main(["design"]) == 0
    assert running.main(["desing"]) == 2


@pytest.mark.slow
def test_a_benchmark_that_hangs_is_ended():
    rows = running.measured([sys.executable, "-c", "import signal; signal.pause()"], seconds=0)
    assert [(row.work, row.holds) for row in rows] == [("The benchmark did not finish", False)]


@pytest.mark.long
@pytest.mark.parametrize("name", running.NAMES)
def test_every_benchmark_still_imports(name):
    assert callable(importlib.import_module(f"benchmarks.{name}").rows)
