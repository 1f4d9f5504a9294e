import os

import pytest

from bobcrew.workshops.software import config, layout, state, substance


def test_the_state_follows_a_repository_as_it_grows(repo, tmp_path):
    def after(files):
        for name, text in files.items():
            (repo.root / name).parent.mkdir(parents=True, exist_ok=True)
            (repo.root / name).write_text(text)
        found = state.detect(repo.root)
        return found.state, found.next

    assert after({}) == ("no_config", "init")
    assert after({".bob/notes": ""}) == ("no_config", "repair_config")
    layout.initialize(repo.root, [], tmp_path)
    assert after({".bob/config.toml": "paralel = 2"}) == ("no_config", "repair_config")
    assert "Did you mean 'parallel'?" in state.detect(repo.root).detail
    paperwork = {"LICENSE": "MIT", "pyproject.toml": "", ".gitignore": "build/", "build/a.py": ""}
    assert after({".bob/config.toml": "", **paperwork}) == ("greenfield", "plan")
    assert after({"main.zig": "x"}) == ("existing_no_docs", "discover")
    repo.commit({})
    empty = {"docs/architecture.md": "# Architecture\n<!-- To do -->\n", "docs/decisions/0-template.md": "Context."}
    assert after(empty) == ("existing_no_docs", "discover")
    assert after({"docs/decisions/1-zig.md": "We use Zig."}) == ("existing_with_docs", "sprint")
    assert after({"docs/decisions/1-zig.md": "", "docs/architecture.md": "One file."})[0] == "existing_with_docs"


def test_an_unknown_state_raises_at_once_naming_the_valid_ones():
    assert state.named("greenfield") is state.GREENFIELD
    with pytest.raises(ValueError, match=r"'brown'.*no_config, greenfield, existing_no_docs, existing_with_docs"):
        state.State("brown", state.SPRINT, "")


def test_bobs_own_files_and_installed_packages_count_for_nothing_from_any_folder(repo, tmp_path):
    layout.initialize(repo.root, [], tmp_path)
    repo.commit({"docs/intents/a.md": "A plan.", ".ai/skills/a/run.py": "", ".gitignore": "out/"})
    repo.git("worktree", "add", tmp_path / "linked")
    for name in ("node_modules/a/index.js", "out/a.js", *(f"notes/{number}.md" for number in range(300))):
        (repo.root / name).parent.mkdir(parents=True, exist_ok=True)
        (repo.root / name).touch()
    folders = (repo.root, repo.root / "node_modules/a", tmp_path / "linked/docs")
    assert [state.detect(folder).state for folder in folders] == ["greenfield"] * 3
    (repo.root / "notes/*é.py").touch()
    assert [state.detect(folder).state for folder in folders] == ["existing_no_docs"] * 2 + ["greenfield"]
    (repo.root / "Architecture.MD").write_text("One script.")
    assert state.detect(folders[1]).state == "existing_with_docs"


@pytest.mark.parametrize(
    ("text", "filled"),
    [
        ("# 1. Use X\n\nDate: 2024-01-01\n\n## Status\n\nAccepted\n\n## Context\n\nTODO\n\n---\n", False),
        ("## Context\nThe issue motivating this decision, and any context that influences it.\n", False),
        ('* Status: {a | b}\n\nChosen option: "{title}", because {a reason,\nor two}.\n* Good, because [x]', False),
        ('Chosen option: "SQLite", because {a reason}.', True),
        ("# Parts\n```mermaid\ngraph\n```", True),
        ("# 構成\n一つ。", True),
    ],
)
def test_an_unfilled_template_has_no_content(tmp_path, text, filled):
    (tmp_path / "a.md").write_text(text)
    assert substance.has_content(tmp_path / "a.md") == filled


def test_a_pipe_in_the_configurations_place_is_never_opened(repo):
    (repo.root / ".bob").mkdir()
    os.mkfifo(repo.root / config.CONFIG)
    assert state.detect(repo.root).next == "repair_config"
