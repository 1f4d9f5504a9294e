from bobcrew.workshops.software import layout, state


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
