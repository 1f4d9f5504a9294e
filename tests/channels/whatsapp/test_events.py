import json

from hypothesis import given
from hypothesis import strategies as st

from bobcrew.channels.whatsapp import events

KEYS = st.sampled_from(["id", "type", "timestamp", "from", "text", "body", "image", "interactive", "errors", "status"])
ANYTHING = st.recursive(
    st.sampled_from([None, 1, "1", "text", "failed"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=6,
)
GOOD = {"id": "good", "from": "447700900001", "timestamp": "5", "type": "text", "text": {"body": "hello"}}


@given(ANYTHING)
def test_an_odd_part_costs_the_rest_of_its_batch_nothing(odd):
    like = {**GOOD, **odd, "id": "odd"} if isinstance(odd, dict) else odd
    value = {"metadata": {"phone_number_id": "7"}, "contacts": odd, "statuses": [odd], "messages": [odd, like, GOOD]}
    changes = [odd, {"field": "messages", "value": odd}, {"field": "messages", "value": value}]
    batch = events.read(json.dumps({"entry": [odd, {"changes": changes}]}).encode(), "7")
    assert [(one.phone, one.text) for one in batch.messages if one.id == "good"] == [("447700900001", "hello")]
