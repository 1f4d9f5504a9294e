import runpy
from pathlib import Path

ROOT = Path(__file__).parents[4]


def test_the_page_of_kinds_is_up_to_date():
    written = runpy.run_path(str(ROOT / "scripts/kinds.py"))["page"]()
    assert (ROOT / "docs/minecraft/kinds.md").read_text(encoding="utf-8") == written, "run: python scripts/kinds.py"
