"""`bob adr`."""

import datetime

import pytest

from bobcrew.workshops.software import adr_writing


def listed(bob):
    return [(adr["number"], adr["title"], adr["status"], adr["superseded_by"]) for adr in bob("adr")["decisions"]]


def test_a_decision_is_added_shown_and_superseded_without_being_edited(bob, repo):
    assert listed(bob) == []
    first = bob("adr", "new", "Use ../SQLite <!--", "--context", "One user.", "--decision", "One file.").file(".md")
    assert first == repo.root / "docs/decisions/0001-use-sqlite.md"
    text = first.read_text()
    assert "## Context\n\nOne user.\n\n## Decision\n\nOne file.\n" in text
    bob("adr", "add", "Use Redis", "--supersedes", "1", "--status", "rejected")
    assert listed(bob)[0][2] == "accepted"
    bob("adr", "add", "Use PostgreSQL", "--supersedes", "ADR-0001")
    assert [row[2:] for row in listed(bob)] == [("superseded", 3), ("rejected", None), ("accepted", None)]
    assert "superseded by 3" in bob.text("adr", "list").out
    assert bob("adr", "show", "1")["text"] == first.read_text() == text


@pytest.mark.parametrize(
    ("name", "text", "following", "start"),
    [
        ("0009-a.md", "# 9. Old\n\n## Status\n\nProposed\n", "0010-new-way.md", "# 10. New way\n\nDate: {}\n"),
        ("ADR-009_a.md", "# ADR-009: Old\r\n**Status:** Proposed", "ADR-010_new_way.md", "# ADR-010: New way\n\n**St"),
        ("9-a.md", '---\nstatus: "proposed"\n---\n# Old', "10-new-way.md", "---\nstatus: accepted\ndate: {}\n---\n"),
        ("09-a.md", "\ufeff# Old\n\n* Status: proposed\n", "10-new-way.md", "# New way\n\n* Status: accepted\n"),
    ],
)
def test_the_numbering_and_style_that_are_there_go_on(bob, repo, name, text, following, start):
    others = {"README.md": "An index.", "0000-template.md": "# Title"}
    repo.commit({f"docs/decisions/{file}": content for file, content in (others | {name: text}).items()})
    path = bob("adr", "new", "New way").file(".md")
    assert path.name == following
    assert path.read_text().startswith(start.format(datetime.date.today()))
    assert listed(bob) == [(9, "Old", "proposed", None), (10, "New way", "accepted", None)]


def test_bad_input_writes_nothing(bob, repo, tmp_path):
    longest = "a" * adr_writing.MAX_TITLE_CHARACTERS
    for arguments in (["?"], [f"{longest}a"], ["A", "--status", "maybe"], ["A", "--supersedes", "4"]):
        bob("adr", "new", *arguments, code=2)
    assert "bob adr list" in bob("adr", "show", "1", code=2)["error"]
    (repo.root / "docs").symlink_to(tmp_path / "user")
    assert "leads out of the repository" in bob("adr", "new", "A", code=2)["error"]
    assert list((tmp_path / "user").iterdir()) == []
    (repo.root / "docs").unlink()
    assert bob("adr", "new", longest)["number"] == 1
