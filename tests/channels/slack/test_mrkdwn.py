import pytest
from hypothesis import given
from hypothesis import strategies as st

from bobcrew.channels.messaging.formatting import pieces
from bobcrew.channels.slack import mrkdwn, payloads
from support.services.slack import markup

ODD = st.lists(
    st.sampled_from([*"*_~`<>&|@ \na1", "```", "<!here>", "<@U1>", "@channel", "&amp;", "https://a.example/b_c", "]("]),
    max_size=25,
).map("".join)


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("<@U0BOB>: build it", "build it"),
        ("yes <@U0BOB|bob>", "yes"),
        ("ask <@U0ANN> or <@U0WHO>", "ask @Ann or @U0WHO"),
        ("see <https://a.example/?b=1&amp;c=2|the plan>", "see the plan (https://a.example/?b=1&c=2)"),
        ("<https://a.example/x>", "https://a.example/x"),
        ("fix <http://main.py|main.py>", "fix main.py"),
        ("<mailto:a@b.example|a@b.example>", "a@b.example"),
        ("<!here> <#C1|site> <!subteam^S1|@crew>", "@here #site @crew"),
        ("&lt;@U0BOB&gt; a &amp;lt; b &copy;", "<@U0BOB> a &lt; b &copy;"),
    ],
)
def test_incoming_markup_becomes_what_was_typed(sent, typed):
    assert mrkdwn.plain(sent, "U0BOB", {"U0ANN": "Ann"}) == typed


@given(ODD)
def test_whatever_is_typed_arrives_as_it_is(typed):
    assert mrkdwn.plain(markup.escaped(typed), "U0BOB", {}) == typed.strip()


@given(ODD)
def test_outgoing_words_stay_words(words):
    heard = markup.read(mrkdwn.STYLE.text(words))
    assert (heard.text.replace(mrkdwn.JOINER, ""), heard.pings) == (words, False)


@given(ODD)
def test_no_markdown_pings_or_goes_unescaped(markdown):
    for text in (markdown, f"[{markdown}](https://a.example/{markdown})", f"````\n{markdown}\n````"):
        assert not any(markup.read(piece.text).pings for piece in pieces(text, mrkdwn.STYLE))


@pytest.mark.parametrize(
    ("markdown", "sent"),
    [
        ("**a** *b* ~~c~~ `d<e`", "*a* _b_ ~c~ `d&lt;e`"),
        ("[the PR](https://a.example/?b=1&c=2|3)", "<https://a.example/?b=1&amp;c=2%7C3|the PR>"),
        ("at https://a.example/_b_/c.", "at <https://a.example/_b_/c>."),
        ("```python\nprint(1)\n```", "```\nprint(1)\n```"),
        ("````\n```\n````", "```\n`\u2060`\u2060`\n```"),
        ("> said", "> said"),
        (r"\*a\*", "\u00ad*\u00ada\u00ad*\u00ad"),
        ("@here snake_case 2 * 3", "@\u2060here snake_case 2 * 3"),
    ],
)
def test_markdown_becomes_mrkdwn(markdown, sent):
    assert [piece.text for piece in pieces(markdown, mrkdwn.STYLE)] == [sent]


@pytest.mark.parametrize(("buttons", "most"), [(False, 4000), (True, 3000)])
def test_a_message_is_split_only_past_its_limit(buttons, most):
    assert [len(pieces("a" * size, mrkdwn.STYLE, buttons=buttons)) for size in (most, most + 1)] == [1, 2]


@pytest.mark.parametrize(
    ("change", "is_taken"),
    [
        ({}, True),
        ({"subtype": "thread_broadcast"}, True),
        ({"channel": "C1", "text": "<@U0BOB> hi"}, True),
        ({"channel": "C1", "text": "<@U0BOBBY> &lt;@U0BOB&gt;"}, False),
        ({"channel": "C1", "text": "<@U0BOB>", "type": "app_mention", "edited": {"ts": "2.0"}}, False),
        ({"channel": "C1", "text": "<@U0BOB> has joined", "subtype": "channel_join"}, False),
        ({"subtype": "message_changed"}, False),
        ({"bot_id": "B1"}, False),
        ({"user": "U0BOB"}, False),
        ({"user": "USLACKBOT"}, False),
        ({"user": None}, False),
        ({"type": "reaction_added"}, False),
        ({"ts": "NaN"}, False),
        ({"channel": {"id": "D1"}}, False),
    ],
)
def test_only_a_new_message_from_a_person_to_bob_is_taken(change, is_taken):
    post = payloads.delivered({"event": {"type": "message", "channel": "D1", "user": "U1", "ts": "1.0", **change}})
    assert bool(post and post.is_for("U0BOB")) == is_taken
