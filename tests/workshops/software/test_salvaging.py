import pytest
from hypothesis import given
from hypothesis import strategies as st

from bobcrew.workshops.software import config
from bobcrew.workshops.software.config import Config
from bobcrew.workshops.software.salvaging import salvage

DETECTED = Config(checks=("detected",))
CASES = [
    ('# Mine.\ncheks = ["a"]  # Quick.\nParalel = 5', {"checks": ["a"], "parallel": 5}, {}),
    ('checks = []\ncheck = "a"\nchecks = ["b"]', {"checks": ["a", "b"]}, {}),
    ("checks = [\u201ca b\u201d]\nsetup = \u2018c\u2019", {"checks": ["a b"], "setup": "c"}, {}),
    ('checks = ["C:\\tools\\t.exe", "D:\\Users\\x"]', {"checks": ["C:\\tools\\t.exe", "D:\\Users\\x"]}, {}),
    ('checks = [\n  "a"\n  "b"\npush: False', {"checks": ["a", "b"], "push": False}, {}),
    ("checks = git status\nagent = claude", {"checks": ["git status"], "agent": "claude"}, {}),
    ('protected = "spec/"\nadd_only = ["a", 5]', {"protected": ["spec/"], "add_only": ["a"]}, {2: "add_only"}),
    ('checks = ["a"]\nparallel = 0\ncolour = 1\nwhat?', {"checks": ["a"]}, {2: "parallel", 3: "", 4: ""}),
    ("retries = 1\nretries = 3\nt_budget = 1", {"retries": 1}, {2: "retries", 3: ""}),
    ("checks = oh dear\nprotected = 5", {"checks": ["detected"]}, {1: "checks", 2: "protected"}),
    ("checks = [", {"checks": ["detected"]}, {1: "checks"}),
    ('protect_paths = ["spec/"]', {}, {1: "protected"}),
    ("not toml at all", {"checks": ["detected"]}, {1: "checks"}),
    (
        'checks = ["a"]\n[[checks]]\nrun = "b"\npath = "web/"\nretries = 1\n[permissions]\nnetwork = true',
        {"checks": ["a", {"run": "b", "paths": ["web/"]}], "retries": 1, "permissions": {"network": True}},
        {},
    ),
    ('[bob]\nchecks = ["a"]\nmine = 1', {"checks": ["a"]}, {1: ""}),
]


@pytest.mark.parametrize(("text", "wanted", "lost"), CASES)
def test_all_that_can_be_read_is_kept_and_the_rest_is_a_comment(text, wanted, lost):
    saved = salvage(text, DETECTED)
    assert (config.parse(saved.text, config.CONFIG), saved.lost) == (Config(**wanted), lost)
    assert all(line in saved.text for line in text.split("\n"))


def test_sound_lines_stay_as_they_were_typed():
    sound = "# Mine.\nretries=1 # Few.\n\n[[checks]]\nrun = 'a'\n\n[[checks]]\nrun = 'b'\n"
    assert salvage(f"paralel = 2\n{sound}", DETECTED).text == f"# paralel = 2\nparallel = 2\n{sound}"


def test_a_key_is_corrected_only_if_it_is_alike_enough():
    assert salvage("posh = false", DETECTED).text.endswith("push = false\n")
    assert salvage("checks = []\nagain = 'a'", DETECTED).lost == {2: ""}


PIECES = [line for text, _, _ in CASES for line in text.split("\n")] + [*"[]{},=#\"'\\ ", '"""', "[checks]", "a.b = 1"]


@pytest.mark.slow
@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(["\n", "\n", ""])), max_size=8))
def test_whatever_was_typed_the_result_loads_and_holds_every_line(pieces):
    text = "".join(piece + end for piece, end in pieces)
    saved = salvage(text, DETECTED)
    config.parse(saved.text, config.CONFIG)
    assert all(line in saved.text for line in text.split("\n"))
