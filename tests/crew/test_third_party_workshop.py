import re

import pytest

from support.tools import ROOT

MANUAL = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
TOYS = f"""
{re.search(r"(?s)```python(.*?)```", MANUAL)[1]}
class Faulty(Toys):
    def run(self, plan, context):
        if "faulty" in plan.brief.goal:
            raise KeyError("wheel")
        if "stray" in plan.brief.goal:
            return Result(ok=True, report="One toy.", files=(context.keep("../toy.txt", b"a toy"),))
        return super().run(plan, context)
"""
"""The manual's example, with two ways to go wrong."""


@pytest.fixture(autouse=True)
def installed(bob, tmp_path, monkeypatch):
    info = tmp_path / "site" / "toys-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: toys\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[bobcrew.workshops]\ntoys = toys:Faulty\nbroken = absent:Nothing\n")
    (tmp_path / "site" / "toys.py").write_text(TOYS)
    monkeypatch.syspath_prepend(tmp_path / "site")


@pytest.mark.parametrize("wish", ["make a toy", "make a stray toy"])
def test_an_installed_workshop_is_found_and_a_broken_one_is_only_reported(bob, caplog, wish):
    made = bob("--yes", wish).file(".txt")
    assert (made.read_text(), made.parent) == ("a toy", bob.home / "files")
    assert "'broken' cannot be loaded" in caplog.text


def test_a_workshop_that_crashes_fails_its_job_and_leaves_a_log(bob):
    with pytest.raises(AssertionError, match="KeyError: 'wheel'"):
        bob("--yes", "make a faulty toy")
    assert bob.jobs() == ["failed"]
