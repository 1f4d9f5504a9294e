import pytest
from hypothesis import given
from hypothesis import strategies as st

from bobcrew.channels.minecraft import answers, commands
from bobcrew.channels.minecraft.answers import Here, Move, Turn, Verdict
from bobcrew.channels.minecraft.commands import MAX_CHARACTERS, Action, Builder, Request, parse
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.minecraft_settings import BORDER


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("!build a small cottage", Request(prompt="a small cottage")),
        ("  !BUILD  inn.schem --EXPORT", Request(prompt="inn.schem", export=True)),
        ("!build --at 1 -2 3 4 towers", Request(prompt="4 towers", at=(1, -2, 3))),
        ("!build well --at=-0.5, 64.0, 7.9 --dry-run", Request(prompt="well", at=(-1, 64, 7), dry_run=True)),
        (f"!build well --at {BORDER},0,0", Request(prompt="well", at=(BORDER, 0, 0))),
        ("!build statue", Request(prompt="statue")),
        ("!build a red/blue tower\n/", Request(prompt="a red/blue tower /")),
        ("!build left tower", Request(prompt="left tower")),
        ("!build", Action.HELP),
        ("!build Cancel it now please!", Action.CANCEL),
        ("!build stop", Action.CANCEL),
        ("!build undo my last build", Action.UNDO),
        ("!build yes", Verdict.YES),
        ("!builder V1", Builder("model")),
        ("!builder v2", Builder("parametric")),
        ("!builder status", Builder(None)),
        ("Yes, please!", Verdict.YES),
        ("no thanks", Verdict.NO),
        ("move 5 north", (Move(way="north", blocks=5),)),
        ("move it to the left by 3 blocks", (Move(way="left", blocks=3),)),
        ("left", (Move(way="left", blocks=answers.STEP),)),
        ("up", (Move(way="up", blocks=answers.LIFT),)),
        ("up 2 and rotate", (Move(way="up", blocks=2), Turn(quarters=1))),
        ("3 east 2 closer", (Move(way="east", blocks=3), Move(way="back", blocks=2))),
        ("rotate 180", (Turn(quarters=2),)),
        ("turn left", (Turn(quarters=3),)),
        ("rotate -90", (Turn(quarters=3),)),
        ("here", (Here(),)),
    ],
)
def test_what_a_line_means(text, meant):
    assert parse(text) == meant


@pytest.mark.parametrize(
    "text",
    [
        *("ok", "sure", "nice", "yes?", "yes but later", "yesterday", "no way", "he said yes", "", "please"),
        *("come here", "i left", "rotate 45", "up 2x", "!building", "say !build house", "!buildcottage"),
    ],
)
def test_chatter_is_nothing(text):
    assert parse(text) is None


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        *((f"!build well --at {at}", "three numbers") for at in ("1,2", "1,2,3,4", "~ ~ ~", "1e9 2 3", "", "٣,2,3")),
        ("!build well --at 1,2,3 --at 1,2,3", "one corner"),
        (f"!build well --at {BORDER + 1},0,0", "edge of the world"),
        ("!build well --out x.schem", "only options"),
        ("!build well --force", "only options"),
        ("!build --dry-run", "Say what to build"),
        ("!build undo Alex", "nothing after it"),
        ("!build cancle", "!build cancel?"),
        ("!builder v3", "!builder v1"),
        *(
            (f"!build {path}", "only from the gallery")
            for path in ("/etc/passwd", "../x.schem", "a/../x.schem", "~/x.nbt", "C:/x.nbt", "a\\b.nbt", "'./x.nbt'")
        ),
    ],
)
def test_a_wrong_command_says_how_to_mend_it(text, advice):
    with pytest.raises(BadInput) as raised:
        parse(text)
    assert advice in str(raised.value)


def test_the_longest_command():
    longest = "!build " + "a" * (MAX_CHARACTERS - 7)
    assert isinstance(parse(longest), Request)
    with pytest.raises(BadInput, match="Shorten"):
        parse(longest + "a")


@pytest.mark.parametrize(
    ("yaw", "forward", "left"),
    [
        (0, (0, 0, 1), (1, 0, 0)),
        (80, (-1, 0, 0), (0, 0, 1)),
        (-179, (0, 0, -1), (-1, 0, 0)),
        (630, (1, 0, 0), (0, 0, -1)),
    ],
)
def test_left_is_the_players_left(yaw, forward, left):
    assert (Move(way="forward", blocks=1).offset(yaw), Move(way="left", blocks=1).offset(yaw)) == (forward, left)


COORDINATE = st.integers(-BORDER, BORDER)
PIECES = (
    "--at",
    "--export",
    "--",
    "1",
    "-2,3",
    "4.5",
    ",",
    "undo",
    "yes",
    "up",
    "rotate",
    "and",
    "../",
    "\n",
    "\0",
    "§",
)


@given(
    words=st.lists(st.sampled_from(["a", "tall", "château", "4", "towers", "inn.schem", "x-ray"]), max_size=5),
    at=st.none() | st.tuples(COORDINATE, COORDINATE, COORDINATE),
    gap=st.sampled_from([",", " ", ", ", "  "]),
    flags=st.sets(st.sampled_from(["--dry-run", "--export"])),
    order=st.randoms(),
)
def test_options_are_read_wherever_they_stand(words, at, gap, flags, order):
    parts = ["keep", *words]
    for option in [*sorted(flags), *([f"--at {gap.join(map(str, at))}"] if at else [])]:
        parts.insert(order.randint(0, len(parts)), option)
    wanted = Request(prompt=" ".join(["keep", *words]), at=at, dry_run="--dry-run" in flags, export="--export" in flags)
    assert parse(" ".join(["!build", *parts])) == wanted


@given(
    st.sampled_from(["!build ", "!builder ", ""]), st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=8)
)
def test_any_line_is_read_or_refused_and_a_prompt_is_one_plain_line(start, pieces):
    text = start + " ".join(pieces)
    try:
        command = parse(text)
    except BadInput:
        assert commands.is_command(text)
        return
    if isinstance(command, Request):
        assert command.prompt.isprintable()
        assert "../" not in command.prompt
        assert not any(word.startswith("--") for word in command.prompt.split())
    assert (command is None) <= (not commands.is_command(text))
