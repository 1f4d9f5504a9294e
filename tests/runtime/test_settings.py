import json

from hypothesis import given
from hypothesis import strategies as st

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
