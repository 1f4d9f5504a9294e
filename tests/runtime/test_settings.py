import json

from hypothesis import given
from hypothesis import strategies as st

from bobcrew.runtime import secrets, settings
from bobcrew.runtime.agents.answers import last_object
from bobcrew.runtime.settings import Settings


def test_a_snapshot_holds_no_secret_and_a_key_goes_only_to_its_own_server():
    mine = Settings(model="a", base_url="http://mine.invalid", api_key="secret")
    assert "secret" not in json.dumps(mine.snapshot())
    assert mine.restored(mine.snapshot()) == mine
    assert mine.restored(Settings(model="b", base_url="http://theirs.invalid").snapshot()).api_key is None


@given(st.text(st.characters(exclude_characters='{"')), st.dictionaries(st.text(), st.text() | st.lists(st.integers())))
def test_the_last_json_object_is_found_among_prose(prose, value):
    assert last_object(f'{prose} {{"an": "example"}} {{oops ```json\n{json.dumps(value)}\n``` {prose}') == value


def test_deep_nesting_is_no_answer():
    assert last_object('{"a":' * 50_000) is None


def test_only_what_is_secret_in_the_settings_is_blanked_and_no_ordinary_word_of_talk(tmp_path, monkeypatch):
    monkeypatch.delenv("BOB_WEB__SEARCH_URL")
    word, longer = "w" * secrets.LONGEST_WORD, "k" * (secrets.LONGEST_WORD + 1)
    (tmp_path / "config.toml").write_text(
        f'rcon_password = "{word}"\napi_key = "{longer}"\n[web]\nsearch_url = "http://me:pass-1234@search.invalid"\n'
        '[mcp.mail]\ncommand = "mail"\nenv = {STAGE = "production", MAIL_TOKEN = "token-1234"}\n'
    )
    settings.load(tmp_path)
    text = f"{word} {longer} pass-1234 search.invalid production token-1234"
    assert secrets.redact(text) == "*** *** *** search.invalid production ***"
    assert secrets.redact_talk(text) == f"{word} *** *** search.invalid production ***"
