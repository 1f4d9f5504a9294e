"""Bob's own repository is set up for Bob."""

import os

from bobcrew.workshops.software import adrs, config, state
from bobcrew.workshops.software.gates.changes import Patterns
from support.tools import ROOT


def test_its_promises_and_decisions_are_protected():
    guarded = [*ROOT.glob("tests/acceptance/test_*.py"), *(adr.path for adr in adrs.listed(ROOT))]
    assert {"test_code_decides", "test_nothing_is_lost", "test_nothing_is_faked"} < {path.stem for path in guarded}
    protected = Patterns(config.load(ROOT).protected)
    assert all(path.relative_to(ROOT).as_posix() in protected for path in guarded)


def test_it_is_ready_for_a_sprint_that_ends_with_the_checks_of_ci():
    assert state.detect(ROOT / "src").state == state.EXISTING_WITH_DOCS
    (full,) = (check.run for check in config.load(ROOT).all_checks if check.stage == "full")
    assert (full, os.access(ROOT / full, os.X_OK)) == (".ci/run", True)
