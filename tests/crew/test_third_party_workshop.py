import pytest

TOYS = """
from bobcrew.runtime.jobs.records import Result
from bobcrew.workshops.protocol import Brief, Fit, Plan

class Toys:
    offers = "toys"
    def __init__(self, home): pass
    def fit(self, request): return Fit.NAMED if "toy" in request.text else Fit.NONE
    def questions(self, request): return []
    def propose(self, request, previous, change):
        brief = Brief(goal=request.text, in_scope=(), out_of_scope=(), constraints=(), next_steps=(), estimate="free")
        return Plan(workshop="toys", version=1, brief=brief, body={})
    def run(self, plan, context):
        if "faulty" in plan.brief.goal:
            raise KeyError("wheel")
        return Result(ok=True, report="One toy.", files=(context.keep("../toy.txt", b"a toy"),))
"""


@pytest.fixture(autouse=True)
def installed(bob, tmp_path, monkeypatch):
    info = tmp_path / "site" / "toys-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: toys\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[bobcrew.workshops]\ntoys = toys:Toys\nbroken = absent:Nothing\n")
    (tmp_path / "site" / "toys.py").write_text(TOYS)
    monkeypatch.syspath_prepend(tmp_path / "site")


def test_an_installed_workshop_is_found_and_a_broken_one_is_only_reported(bob, caplog):
    made = bob("--yes", "make a toy").file(".txt")
    assert (made.read_text(), made.parent) == ("a toy", bob.home / "files")
    assert "'broken' cannot be loaded" in caplog.text


def test_a_workshop_that_crashes_fails_its_job_and_leaves_a_log(bob):
    with pytest.raises(AssertionError, match="KeyError: 'wheel'"):
        bob("--yes", "make a faulty toy")
    assert bob.jobs() == ["failed"]
