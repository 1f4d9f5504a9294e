"""The answers here are model-written."""

import pytest

from bobcrew.workshops.software.skills import comparing, judging, skill
from bobcrew.workshops.software.skills.comparing import Comparison
from bobcrew.workshops.software.skills.judging import Judge
from support.skills import found

OURS = {"bugs.md": "---\nname: bugs\n---\nRed first.", "money.md": "Use cents.", "prices.md": "No floats."}
OURS |= {"twin.md": "The same.", "style.md": "Our style."}
BANK = {"repro.md": "Reproduce it first.", "sql.md": "Migrate.", "same.md": "The same.", "style.md": "Any style."}
BANK |= {"kit/SKILL.md": "Run it.", "kit/run.sh": "true"}


def judged(ours=OURS, bank=BANK, *, gaps=(), additions=(), overlaps=(), **known):
    said = Comparison(
        gaps=[{"skill": name} for name in gaps],
        additions=[{"skill": name} for name in additions],
        overlaps=[dict(zip(("first", "second", "keep", "merged"), item, strict=False)) for item in overlaps],
    )
    return Judge(ours=found(ours), banked=found(bank), **known).judge(said)


def changes(judgement):
    assert not judgement.vetoes
    edits = (edit for proposal in judgement.proposals for edit in proposal.changes)
    return [(e.side, e.before and e.before.name, e.after and (e.after.name, e.after.text.strip())) for e in edits]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ({"gaps": ["bank:sql"]}, [("repository", None, ("sql", "Migrate."))]),
        ({"additions": ["repository:money"]}, [("bank", None, ("money", "Use cents."))]),
        ({"additions": ["style"]}, [("bank", "style", ("style", "Our style."))]),
        ({"overlaps": [("bugs", "repro", "first")]}, []),
        ({"overlaps": [("bugs", "repro", "second")]}, [("repository", "bugs", ("repro", "Reproduce it first."))]),
        (
            {"overlaps": [("bank:style", "repository:style", "first")]},
            [("repository", "style", ("style", "Any style."))],
        ),
        ({"overlaps": [("money", "prices", "first")]}, [("repository", "prices", None)]),
        ({"overlaps": [("money", "prices", "second")]}, [("repository", "money", None)]),
        (
            {"overlaps": [("money", "prices", "merged", "Cents, no floats.")]},
            [("repository", "money", ("money", "Cents, no floats.")), ("repository", "prices", None)],
        ),
        (
            {"overlaps": [("bugs", "repro", "merged", "Reproduce it in red.")]},
            [("repository", "bugs", ("bugs", "---\nname: bugs\n---\n\nReproduce it in red."))],
        ),
    ],
)
def test_each_finding_becomes_its_exact_change(said, expected):
    judgement = judged(**said)
    assert changes(judgement) == expected
    assert all(proposal.only_adds == (expected[0][1] is None) for proposal in judgement.proposals)


@pytest.mark.parametrize(
    ("said", "kept", "why"),
    [
        ({"gaps": ["../../etc/passwd"]}, 0, "no skill"),
        ({"gaps": ["repository:money"]}, 0, "no skill"),
        ({"additions": ["sql"]}, 0, "no skill"),
        ({"gaps": ["same"]}, 0, "same text, as twin"),
        ({"additions": ["twin"]}, 0, "same text, as same"),
        ({"gaps": ["style"]}, 0, "another skill of that name"),
        ({"gaps": ["sql", "bank:SQL"]}, 1, "Another proposal"),
        ({"gaps": ["repro"], "overlaps": [("bugs", "repro", "first")]}, 0, "bugs covers"),
        ({"additions": ["bugs"], "overlaps": [("bugs", "repro", "first")]}, 0, "repro covers"),
        ({"additions": ["prices"], "overlaps": [("money", "prices", "first")]}, 1, "Another proposal"),
        ({"overlaps": [("money", "prices", "first"), ("bugs", "money", "first")]}, 1, "Another proposal"),
        ({"overlaps": [("money", "money", "first")]}, 0, "same text"),
        ({"overlaps": [("sql", "repro", "first")]}, 0, "Neither"),
        ({"overlaps": [("money", "style", "second")]}, 0, "another skill of that name"),
        ({"overlaps": [("money", "kit", "merged", "Use cents, and run it.")]}, 0, "other files"),
        ({"overlaps": [("money", "sql", "merged", "Use cents.\0")]}, 0, "not plain text"),
        ({"overlaps": [("money", "sql", "merged", "x" * skill.MAX_BYTES)]}, 0, "not plain text"),
        ({"gaps": ["sql"], "obstacle": lambda _: "a file is in the way"}, 0, "in the way"),
    ],
)
def test_nonsense_is_vetoed_with_its_reason(said, kept, why):
    judgement = judged(**said)
    assert len(judgement.proposals) == kept
    assert [why in reason for _, reason in judgement.vetoes] == [True]


def test_code_finds_two_copies_of_one_text_by_itself():
    assert changes(judged(OURS | {"z.md": "Use cents.\r\n"})) == [("repository", "z", None)]


def test_a_rejection_outlasts_a_new_name_and_a_new_merge_but_not_new_content():
    no = [p.key for p in judged(gaps=["sql"], overlaps=[("money", "prices", "merged", "Cents only.")]).proposals]
    again = {"gaps": ["db"], "overlaps": [("prices", "money", "merged", "Only cents.")], "rejected": no}
    assert not judged(bank={"db.md": "Migrate."}, **again).proposals
    assert len(judged(OURS | {"prices.md": "Never floats."}, {"db.md": "Migrate safely."}, **again).proposals) == 2


def test_what_waits_is_not_proposed_twice_or_undercut():
    waiting = judged(gaps=["sql"]).proposals
    again = judged(gaps=["sql"], overlaps=[("money", "sql", "second")], waiting=waiting)
    assert not again.proposals
    assert "Another proposal" in again.vetoes[0][1]


@pytest.mark.parametrize("over", [0, 1])
def test_limits_on_merges_and_on_proposals(over):
    pair = {"a.md": "a" * comparing.SKILL_CHARACTERS + "a" * over}, {"b.md": "b" * 100}
    assert len(judged(*pair, overlaps=[("a", "b", "merged", "c" * 100)]).vetoes) == over
    short = "c" * (int(100 * judging.SHORTEST_MERGE) - over)
    assert len(judged({"a.md": "a" * 200}, pair[1], overlaps=[("a", "b", "merged", short)]).vetoes) == over
    bank = {f"{number}.md": f"Skill {number}" for number in range(judging.MAX_PROPOSALS + over)}
    assert len(judged({}, bank, gaps=list(bank)).vetoes) == over
    many = found({f"{n}.md": "x" * comparing.SKILL_CHARACTERS for n in range(20 + over)})
    assert comparing.is_shown_whole(many.skills["0"], many, found({})) == (not over)
