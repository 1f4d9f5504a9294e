"""The debt that code can see, and the imports and parts that it rests on."""

import pytest

from bobcrew.workshops.software import measuring
from bobcrew.workshops.software.discovery import debt, imports, reading, structure
from bobcrew.workshops.software.discovery.findings import Manifest
from bobcrew.workshops.software.discovery.reading import Code


def code_of(texts):
    files = [measuring.File(p, "", len(t), measuring.language_of(p), "test" in p, False) for p, t in texts.items()]
    return Code(files=files, texts=texts, lines={path: reading.lines_in(text) for path, text in texts.items()})


def traced(texts, *manifests):
    return imports.traced(code_of(texts).files, texts, manifests)


OTHERS = dict.fromkeys(
    (
        *("src/a/__init__.py", "src/a/b.py", "src/a/c/__init__.py", "src/a/json.py", "tools/near.py"),
        *("web/src/x.ts", "web/src/y/index.jsx", "packages/ui/src/index.ts", "index.js", "store/db.go"),
    ),
    "",
)


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("src/a/m.py", "import os, a.b as b\nimport json", [(1, "src/a/b.py")]),
        ("src/a/m.py", "\nfrom a import (\n  b,\n  c,\n)", [(2, "src/a/b.py"), (2, "src/a/c/__init__.py")]),
        ("src/a/c/m.py", "def f():\n    from ..b import name\n# import a.json", [(2, "src/a/b.py")]),
        ("src/a/m.py", "from . import name", [(1, "src/a/__init__.py")]),
        ("tools/m.py", "import near", [(1, "tools/near.py")]),
        (
            "web/src/m.ts",
            "import {\n a } from './x.js'\nimport('./y')",
            [(2, "web/src/x.ts"), (3, "web/src/y/index.jsx")],
        ),
        ("web/src/y/m.vue", 'import x from "@/x"\nimport r from "react"', [(1, "web/src/x.ts")]),
        ("web/m.js", "export * from '@acme/ui'", [(1, "packages/ui/src/index.ts")]),
        ("m.js", "var a = require('./');", [(1, "index.js")]),
        ("m.go", 'import (\n\t"fmt"\n\t"example.com/shop/store"\n)', [(3, "store/db.go")]),
    ],
)
def test_imports_lead_to_the_projects_own_files(path, text, expected):
    manifests = (
        Manifest(path="packages/ui/package.json", name="@acme/ui"),
        Manifest(path="go.mod", name="example.com/shop"),
    )
    assert [(each.line, each.target) for each in traced(OTHERS | {path: text}, *manifests)] == expected


@pytest.mark.parametrize(
    ("lines", "commits", "expected"),
    [
        (debt.LONG_LINES, debt.BUSY_COMMITS, []),
        (debt.LONG_LINES + 1, debt.BUSY_COMMITS - 1, ["medium"]),
        (debt.LONG_LINES + 1, debt.BUSY_COMMITS, ["high"]),
        (debt.VERY_LONG_LINES, 0, ["medium"]),
        (debt.VERY_LONG_LINES + 1, 0, ["high"]),
    ],
)
def test_a_long_file_is_worse_if_it_is_very_long_or_busy(lines, commits, expected):
    code = code_of(dict.fromkeys(("a.py", "test_a.py", "a.css"), "a\n" * lines))
    assert [item.severity for item in debt.long_files(code, {"a.py": commits})] == expected


@pytest.mark.parametrize(("count", "last"), [(debt.ITEMS_OF_A_KIND, "Split 4.py"), (6, "Split 1 more long file")])
def test_further_long_files_share_one_item(count, last):
    code = code_of({f"{number}.py": "a\n" * 700 for number in range(count)})
    assert list(debt.long_files(code, {}))[-1].title == last


@pytest.mark.parametrize(
    ("lines", "others", "expected"),
    [(debt.WORTH_TESTING_LINES - 1, 0, []), (debt.WORTH_TESTING_LINES, 7, ["medium"]), (20, 8, ["low"])],
)
def test_a_file_is_untested_if_no_test_reaches_it_or_bears_its_name(lines, others, expected):
    texts = {"test_named.py": "", "named.py": "import used\n" * 30, "used.py": "a\n" * 30, "left.py": "a\n" * lines}
    texts |= {f"small{number}.py": "a\n" for number in range(others)}
    found = list(debt.untested(code_of(texts), traced(texts), {}))
    assert [(item.severity, item.references[0].path) for item in found] == [(s, "left.py") for s in expected]


def test_tests_inside_rust_files_count_as_tests():
    assert [item.title for item in debt.untested(code_of({"a.rs": "fn a() {}"}), [], {})] == ["Add the first tests"]
    assert list(debt.untested(code_of({"a.rs": "fn a() {}", "b.rs": "#[test]"}), [], {})) == []


def test_a_cycle_is_to_be_broken_on_its_thinner_side():
    texts = {"a/x.js": "require('../b/x')", "a/y.js": "require('../b/x')", "b/x.js": "\nrequire('../a/x')"}
    parts = {"a/": ["a/x.js", "a/y.js"], "b/": ["b/x.js"]}
    [item] = debt.cycles(structure.crossings(parts, traced(texts)))
    assert list(map(str, item.references)) == ["b/x.js:2", "a/x.js:1"]
    assert debt.cycles(structure.crossings(parts, traced(texts | {"b/x.js": ""}))) == []


@pytest.mark.parametrize(
    ("line", "marked"),
    [
        ("a = 1  # TODO: b", True),
        ("/* HACK */", True),
        (" * FIXME(me) b", True),
        ("<!-- TODO -->", True),
        ("status = 'TODO'", False),
        ("# a TODOLIST", False),
        ("TODO = 1", False),
        ('a = "# TODO"', False),
    ],
)
def test_only_a_comment_marks_unfinished_work(line, marked):
    assert [str(item.references[0]) for item in debt.marks({"a.py": f"\n{line}"})] == ["a.py:2"] * marked


@pytest.mark.parametrize(("lines", "expected"), [(20, {"a/"}), (21, {"a/x/", "a/y/"})])
def test_a_folder_with_a_large_share_is_shown_by_its_parts(lines, expected):
    parts = structure.divided({"a/x/1.py": lines - 10, "a/y/1.py": 10, "b.py": 80})
    assert set(parts) == {"b.py", *expected}


@pytest.mark.parametrize(("count", "lines", "grouped"), [(10, 9, False), (11, 9, True), (5, 1, False), (4, 1, True)])
def test_loose_files_are_one_part_if_they_are_many_or_slight(count, lines, grouped):
    parts = structure.divided({f"{number}.py": lines for number in range(count)} | {"a/b.py": 95})
    assert ("./" in parts) is grouped


@pytest.mark.parametrize(
    ("count", "expected"), [(structure.MAX_PARTS, structure.MAX_PARTS), (structure.MAX_PARTS + 1, 1)]
)
def test_a_folder_stays_whole_if_its_parts_would_be_too_many(count, expected):
    assert len(structure.divided({f"src/{number}/a.py": 1 for number in range(count)})) == expected


@pytest.mark.parametrize(("width", "minified"), [(300, False), (301, True)])
def test_very_long_lines_show_a_file_to_be_minified(width, minified):
    assert reading.is_generated("a" * width) is minified
