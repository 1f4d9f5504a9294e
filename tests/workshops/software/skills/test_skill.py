from pathlib import PurePosixPath, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from bobcrew.workshops.software.skills import proposals, skill
from bobcrew.workshops.software.skills.proposals import Edit
from support.skills import found

TEXT = "---\nname: café\ndescription: >\n  Use when\n  brewing.\n---\n\n# Café\n\nGrind it.\n"


def test_a_skill_is_a_file_of_prose_or_a_folder_with_its_other_files():
    paths = ("a.md", "a/SKILL.md", "a/run.py", "a/.env", "a/__pycache__/x.pyc", "a/in/SKILL.md", "web/b.txt", "c.png")
    read = found(dict.fromkeys((*paths, "README.md", ".gitkeep"), "Words.") | {"empty.md": " \n", "nul.md": "a\0"})
    assert {name: sorted(one.files) for name, one in read.skills.items()} == {
        "a": ["a/SKILL.md", "a/run.py"],
        "a.md": ["a.md"],
        "a/in": ["a/in/SKILL.md"],
        "web/b": ["web/b.txt"],
    }
    assert read.skipped == dict.fromkeys(("empty.md", "nul.md"), "it holds no text")
    assert [read.named(name).name for name in ("A", ".ai/skills/a/", "web/b.txt")] == ["a", "a", "web/b"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_it_reads_the_same_however_it_was_saved(encoding):
    read = found({"a.md": TEXT.replace("\n", "\r\n").encode(encoding)}).skills["a"]
    assert read == found({"a.md": TEXT}).skills["a"]
    assert (read.text, read.description) == (TEXT, "Use when brewing.")


def test_content_is_the_text_and_the_other_files_and_never_the_name():
    ours = found({"a.md": TEXT})
    assert ours.like(found({"b/SKILL.md": TEXT.replace("name: café", "name: b") + "\n"}).skills["b"])
    assert ours.like(found({"a.md": TEXT.replace("é", "e\u0301").replace("Grind ", "Grind\xa0")}).skills["a"])
    assert not ours.like(found({"a/SKILL.md": TEXT, "a/run.sh": "true"}).skills["a"])
    assert not ours.like(ours.skills["a"].saying(TEXT + "name: more"))


@pytest.mark.parametrize("over", [0, 1])
def test_skills_past_a_limit_are_named_and_not_read(over):
    large = {"a/SKILL.md": "x", "a/data": "x" * (skill.MAX_BYTES - 1 + over)}
    many = {"b/SKILL.md": "x"} | {f"b/{number}": "x" for number in range(skill.MAX_FILES - 1 + over)}
    assert sorted(found(large | many).skipped) == ["a/SKILL.md", "b/SKILL.md"] * over
    assert len(found({f"{number}.md": "x" for number in range(skill.MAX_SKILLS + over)}).skipped) == over


@given(st.lists(st.sampled_from(["..", ".", "/", "\\", "a", "C:", ".git", " ", "\n", ".md"])).map("".join))
def test_no_path_of_a_skill_leaves_its_folder(path):
    for one in found({path: "Words.", f"{path}/SKILL.md": "Words."}).skills.values():
        for read in (kind(name) for name in one.files for kind in (PurePosixPath, PureWindowsPath)):
            assert not read.anchor
            assert not {"..", ".git"} & {*read.parts}


def test_a_stored_skill_cannot_name_a_path_outside():
    with pytest.raises(ValidationError, match="within the folder"):
        skill.Skill(name="a", main="../a.md", files={"../a.md": b"Words."})


@pytest.mark.parametrize(
    ("line", "warned"),
    [
        ("export STRIPE_KEY=abc123def456ghi789", True),
        ("psql postgres://shop:hunter2@db/shop", True),
        ("-----BEGIN RSA PRIVATE KEY-----", True),
        ("Log in with a-plain-phrase", True),
        ("export STRIPE_KEY=$STRIPE_TEST_KEY", False),
        ("Give the foreign key a-long-descriptive-name.", False),
    ],
)
def test_an_addition_warns_of_what_looks_like_a_secret_without_quoting_it(line, warned, monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", "a-plain-phrase")
    proposal = proposals.addition(found({"a/SKILL.md": "Deploy.", "a/run.sh": line}).skills["a"], None, "")
    assert len(proposal.warnings) == warned
    assert line not in "".join(proposal.warnings)
    assert "a-plain-phrase" not in proposal.shown


def test_a_diff_spells_out_what_cannot_be_seen_and_counts_what_is_no_text():
    new = found({"a/SKILL.md": "Be\tgood.\u202e\x1b[2K", "a/logo.png": b"\x89\0"}).skills["a"]
    assert proposals.diff_of(Edit(side="bank", before=None, after=new)).splitlines()[3:] == [
        "+Be\tgood.\\u202e\\x1b[2K",
        "--- /dev/null",
        "+++ bank/a/logo.png",
        "Not text: 0 bytes before, 2 after.",
    ]
