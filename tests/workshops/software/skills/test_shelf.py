import os
import shutil

import pytest

from bobcrew.runtime.errors import BadInput
from bobcrew.workshops.software.skills import bank, proposals, shelf, skill
from support.skills import found, held, write

KIT = found({"kit/SKILL.md": "Run it.", "kit/run.sh": "true"}).skills["kit"]


@pytest.fixture
def place(tmp_path):
    (tmp_path / "root/.ai/skills").mkdir(parents=True)
    return shelf.of_checkout(tmp_path / "root")


def test_a_link_is_followed_only_to_a_plain_file_of_the_repository(place, tmp_path):
    write(tmp_path, {"out/SKILL.md": "Outside.", "root/a.md": "Inside.", "root/.env": "A=1", "root/.git/config": "x"})
    links = {"in.md": "root/a.md", "out.md": "out/SKILL.md", "kit": "out", "env.md": "root/.env"}
    for name, target in (links | {"git.md": "root/.git/config", "loop.md": place.folder / "loop.md"}).items():
        (place.folder / name).symlink_to(tmp_path / target)
    os.mkfifo(place.folder / "pipe.md")
    read = place.read()
    assert list(read.skills) == ["in"]
    assert sorted(read.skipped) == ["env.md", "git.md", "kit", "loop.md", "out.md"]
    assert "in the way" in place.obstacle(None, KIT)
    assert "in the way" in place.obstacle(None, found({"out.md": "New."}).skills["out"])

    place.change(read.skills["in"], read.skills["in"].saying("New."), tmp_path / "backups")
    assert [(folder / name).read_text() for folder, name in ((place.folder, "in.md"), (place.boundary, "a.md"))] == [
        "New.\n",
        "Inside.",
    ]
    shutil.rmtree(place.folder)
    place.folder.symlink_to(tmp_path / "out")
    assert not place.read().skills
    assert "leads out" in place.obstacle(None, KIT)


@pytest.mark.parametrize(
    ("there", "before", "why"),
    [
        ({"kit/run.sh": "true"}, None, None),
        (KIT.files, None, None),
        ({"kit/run.sh": "false"}, None, "in the way"),
        ({"kit": "A file."}, None, "in the way"),
        ({"kit/other.md": "A skill of its own."}, None, "other files"),
        ({"kit/SKILL.md": "Run it."}, KIT, "has changed"),
        (KIT.files | {"kit/new.txt": "New."}, KIT, "is new"),
    ],
)
def test_a_change_that_was_cut_short_can_be_finished_and_any_other_difference_stops_it(place, there, before, why):
    write(place.folder, there)
    obstacle = place.obstacle(before, KIT)
    assert why in obstacle if why else obstacle is None


def test_a_backup_holds_the_bytes_as_they_were_saved(place, tmp_path):
    write(place.folder, {"a/SKILL.md": (saved := "Café.\r\n".encode("utf-16")), "b.md": "Stays."})
    kept = place.change(place.read().skills["a"], None, tmp_path / "backups")
    assert (kept / "a/SKILL.md").read_bytes() == saved
    assert [path.name for path in place.folder.iterdir()] == ["b.md"]


def test_a_full_folder_takes_no_more_and_a_vast_one_is_refused(place, monkeypatch):
    monkeypatch.setattr(shelf, "MAX_PATHS", skill.MAX_SKILLS)
    write(place.folder, {f"{number}.md": "x" for number in range(skill.MAX_SKILLS - 1)})
    assert place.obstacle(None, KIT) is None
    write(place.folder, {"last.md": "x"})
    assert "the most" in place.obstacle(None, KIT)
    write(place.folder, {"over.md": "x"})
    with pytest.raises(BadInput, match="over 100 files"):
        place.read()


def test_the_bank_gets_each_starter_once_and_edits_and_removals_outlast_an_upgrade(home):
    opened = bank.opened(home)
    starters = opened.read().skills
    assert len(starters) == 5
    for name, starter in starters.items():
        assert starter.text.startswith(f"---\nname: {name}\ndescription: {starter.description}\n---\n")
        assert not proposals.secrets_in(starter)

    edited, removed, new, clashing, _ = starters
    write(opened.folder, {f"{edited}/SKILL.md": "Mine.", f"{clashing}.md": "Mine too."})
    for name in (removed, new, clashing):
        shutil.rmtree(opened.folder / name)
    # As a release with two starters fewer left it.
    write(opened.folder, {".starters": "\r\n".join({*starters} - {new, clashing})})
    now = held(bank.opened(home).folder)
    assert (now[f"{edited}/SKILL.md"], now[f"{new}/SKILL.md"]) == ("Mine.", starters[new].text)
    assert not {f"{removed}/SKILL.md", f"{clashing}/SKILL.md"} & {*now}
