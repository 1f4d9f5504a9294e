import pytest

from bobcrew.runtime import asking, settings
from bobcrew.runtime.asking import Option, Step, Thresholds
from bobcrew.workshops.software.sprint import snags
from bobcrew.workshops.software.sprint.standing import Snag

LAX = Thresholds(options=99, dollars=1e9)


def among(count):
    return Step(what="go", options=[Option(name=str(number)) for number in range(count)])


@pytest.mark.parametrize(
    ("step", "thresholds", "asks"),
    [
        (among(1), Thresholds(), False),
        (among(2), Thresholds(), True),
        (among(2), Thresholds(options=3), False),
        (among(3), Thresholds(options=3), True),
        (Step(what="go", dollars=5), Thresholds(), False),
        (Step(what="go", dollars=5.01), Thresholds(), True),
        (Step(what="go", dollars=5.01), Thresholds(dollars=6), False),
        (Step(what="go"), Thresholds(dollars=0), False),
    ],
)
def test_each_threshold_has_two_sides(step, thresholds, asks):
    assert asking.weigh(step, thresholds).ask is asks


def test_no_setting_switches_off_a_safety_question():
    stuck = [snags.step_for(Snag(question="?", options=(way, snags.KEEP))) for way in (snags.APPROVE, snags.CONTINUE)]
    safety = [*stuck, asking.past_budget("its budget"), asking.choice("go", ["a"]), Step(what="go", destroys="a file")]
    assert all(asking.weigh(step, LAX).ask for step in safety)


def test_only_a_conflict_is_a_snag_that_bob_may_settle():
    conflict = snags.step_for(Snag(question="?", options=(snags.RESOLVE, snags.KEEP)))
    assert [asking.weigh(conflict, limits).ask for limits in (Thresholds(), LAX)] == [True, False]


def test_the_thresholds_come_from_the_file_and_from_variables(tmp_path, monkeypatch):
    (tmp_path / "config.toml").write_bytes(b"\xef\xbb\xbf[ask]\r\noptions = 3\r\ndollars = 1\r\n")
    monkeypatch.setenv("BOB_ASK__DOLLARS", "9.5")
    assert settings.load(tmp_path).ask == Thresholds(options=3, dollars=9.5)
