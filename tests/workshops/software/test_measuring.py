"""Measuring a codebase from a commit."""

import pytest

from bobcrew.workshops.software import measuring
from bobcrew.workshops.software.measuring import File, measure
from support.bob import Repository


def test_only_the_committed_code_of_the_project_itself_counts(tmp_path, monkeypatch):
    monkeypatch.setattr(measuring, "LARGEST_SOURCE_BYTES", 100)
    own = {"src/shop/cart.py": "a\nb\nc", "src/shop/web/app.ts": "a\r\n", "tests/x.py": "a\n", "src/shop/a.test.js": ""}
    foreign = dict.fromkeys(("node_modules/a/b.js", "src/vendor/c.go", "web/d.min.js", "e_pb2.py", "README.md"), "a\n")
    sized = {"src/shop/fits.c": "a" * 100, "src/shop/data.c": "a" * 101}
    repo = Repository.create(tmp_path / "shop", own | foreign | sized)
    (repo.root / "uncommitted.py").write_text("a\n")
    found = measure(repo.root, "HEAD")
    assert (found.files, found.lines, found.test_files, found.estimated) == (5, 6, 2, False)
    assert found.languages == {"Python": 4, "C": 1, "TypeScript": 1, "JavaScript": 0}
    assert found.modules == ("src/shop/cart.py", "src/shop/fits.c", "src/shop/web/")
    assert measure(repo.root, None).files == 0


@pytest.mark.parametrize(
    ("limit", "most", "estimated"),
    [
        ("COUNTED_FILES", 6, False),
        ("COUNTED_FILES", 5, True),
        ("COUNTED_BYTES", 120, False),
        ("COUNTED_BYTES", 119, True),
    ],
)
def test_past_a_limit_the_lines_are_estimated(tmp_path, monkeypatch, limit, most, estimated):
    monkeypatch.setattr(measuring, limit, most)
    repo = Repository.create(tmp_path / "many", {f"{number}.py": f"{number}\n" * 10 for number in range(6)})
    found = measure(repo.root, "HEAD")
    assert (found.lines, found.estimated) == (60, estimated)


def test_a_sample_keeps_within_its_bytes_however_uneven_the_files():
    files = [File(str(number), "", size, "C", False, False) for number, size in enumerate((90, 1, 90, 1))]
    assert [file.size for file in measuring.spread(files, 10, 100)] == [90]


@pytest.mark.parametrize(("inside", "expected"), [(4, "src/0.py"), (3, "src/")])
def test_a_folder_with_most_of_the_code_is_looked_into(inside, expected):
    assert measuring.modules([*(f"src/{number}.py" for number in range(inside)), "setup.py"])[0] == expected
