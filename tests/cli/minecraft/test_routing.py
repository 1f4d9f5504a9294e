import codecs
import json
import shutil

import pytest

from bobcrew.workshops.minecraft.design.model import requests
from support.bob import read_independently
from support.designs import analysis, idol

pytestmark = [pytest.mark.slow, pytest.mark.used_home]

POST = {"name": "post", "steps": [{"op": "box", "start": [0, 0, 0], "end": [1, 2, 0], "block": "oak_log"}]}


@pytest.fixture
def post(bob):
    """A schematic of six logs, in no gallery."""
    (bob.folder / "post.json").write_text(json.dumps(POST))
    return bob("mc", "convert", "post.json", bob.folder.parent / "post.schem").file(".schem")


def planned(bob, *arguments, code=0):
    return bob("mc", "build", *arguments, "--dry-run", code=code)


def test_a_file_comes_before_the_gallery_and_that_before_the_designer(bob, post):
    assert planned(bob, "a well")["source"] == "parametric"
    added = bob("mc", "gallery", "add", post, "--name", "Well")["files"]
    found = planned(bob, "build me a well", "--designer", "parametric")
    assert (found["source"], found["blocks"], [found["path"]]) == ("gallery", 6, added)
    assert added[0] in bob.text("mc", "build", "a well", "--dry-run").out
    assert (
        planned(bob, "a sandstone well")["source"] == planned(bob, "a well", "--no-gallery")["source"] == "parametric"
    )
    (bob.folder / "schematics").mkdir()
    nearer = shutil.copy(post, bob.folder / "schematics" / "well.nbt")
    assert planned(bob, "well")["path"] == planned(bob, "well.nbt")["path"] == str(nearer)
    assert bob("mc", "gallery")["files"] == bob("mc", "gallery", "search", "a well")["files"] == [str(nearer), *added]
    shutil.copy(post, bob.folder / "well")
    assert planned(bob, "well")["source"] == "file"


def test_a_broken_match_or_file_aborts(bob, model):
    (bob.folder / "schematics").mkdir()
    (bob.folder / "schematics" / "castle.schem").write_bytes(b"\x1f\x8b\x08")
    assert "castle.schem is damaged" in planned(bob, "a castle", code=2)["error"]
    assert "no file tower.schem" in planned(bob, "tower.schem", code=2)["error"]
    assert "no file builds/old castle.schem" in planned(bob, "my builds/old castle.schem", code=2)["error"]
    assert "no file ../tower" in planned(bob, "../tower", code=2)["error"]


def test_words_beside_a_file_swap_its_materials_or_are_listed(bob, post):
    shutil.copy(post, bob.folder / "post for 1.18.SCHEM")
    built = planned(bob, 'build "post for 1.18.SCHEM" in spruce with a moat, for 1.21')
    assert built["game_version"] == "1.21"
    assert (built["source"], built["materials"], built["ignored"]) == ("file", {"minecraft:spruce_log": 6}, ["moat"])
    assert planned(bob, post, "--change", "replace oak with birch")["materials"] == {"minecraft:birch_log": 6}
    assert "swap materials" in planned(bob, post, "--change", "taller", code=2)["error"]


@pytest.mark.parametrize(
    ("setting", "flags", "source"),
    [
        (None, (), "model"),
        ("v2", (), "parametric"),
        ("Parametric", ("--designer", "v1"), "model"),
        ("v1", ("--designer", "v2"), "parametric"),
    ],
)
def test_a_flag_outranks_the_setting_and_that_the_default(bob, model, monkeypatch, setting, flags, source):
    monkeypatch.setenv("BOB_MINECRAFT__DESIGNER", setting or "")
    model.script(*[analysis(), idol()] * (source == "model"))
    assert planned(bob, "a stone cube", *flags)["source"] == source


def test_the_model_designer_without_a_model_says_so(bob):
    assert "needs a model" in planned(bob, "a house", "--designer", "model", code=2)["error"]


@pytest.mark.parametrize(
    ("mark", "encoding"), [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le")]
)
def test_a_blueprint_is_read_by_its_content_however_it_was_saved(bob, mark, encoding):
    text = "\r\n " + json.dumps(POST, indent=2).replace("\n", "\r\n")
    (bob.folder / "post.txt").write_bytes(mark + text.encode(encoding))
    shown = bob("mc", "info", "post.txt")
    assert (shown["format"], shown["size"], shown["blocks"]) == ("blueprint v2", [2, 3, 1], 6)


def test_a_blueprint_pasted_from_a_chat_or_with_its_keys_sorted_gives_the_same_file(bob):
    def built(text):
        (bob.folder / "shrine.json").write_text(text)
        return bob("mc", "convert", "shrine.json", "shrine.schem", "--force").file(".schem").read_bytes()

    clean = requests.example()
    pasted = "```json\n// It's a shrine\n" + clean.replace("}\n]}", "}, // the last\n],}") + "\n```\n"
    assert built(clean) == built(pasted) == built(json.dumps(json.loads(clean), sort_keys=True))
    assert bob("mc", "info", "shrine.json")["notes"] == []


def test_a_blueprint_files_errors_stop_it_and_its_flaws_only_warn(bob):
    def saved(*blocks):
        steps = [{"op": "set", "at": [0, 5 * y, 0], "block": block} for y, block in enumerate(blocks)]
        (bob.folder / "mine.json").write_text(json.dumps({"name": "mine", "steps": steps}))
        return "mine.json"

    refused = planned(bob, saved("oak_plank5", "$missing"), code=2)["error"]
    assert "oak_planks" in refused
    assert "$missing" in refused
    assert "float" in planned(bob, saved("stone", "stone"))["notes"][0]
    assert "--max-blocks" in planned(bob, "mine.json", "--max-blocks", 1, code=2)["error"]
    assert planned(bob, "mine.json", "--max-blocks", 2)["blocks"] == 2


def test_a_conversation_builds_the_file_that_was_pictured(bob, post):
    bob("mc", "gallery", "add", post, "--name", "old_well")
    assert "old_well.schem" in bob.say("build the old well in Minecraft").said
    (bob.home / "gallery" / "old_well.schem").write_text("overwritten")
    assert "birch log: 6" in bob.say("change it to birch").said
    bob.say("give me a litematic instead")
    built = bob.say("yes")
    assert bob("mc", "info", built.file(".litematic"))["materials"] == {"minecraft:birch_log": 6}
    assert "birch" in built.file(".html").read_text()


def test_a_conversation_gets_past_a_missing_file_and_past_the_gallery(bob, post):
    bob("mc", "gallery", "add", post, "--name", "well")
    assert "no file wel.schem" in bob.say("build wel.schem", code=None).said
    assert "From the gallery" in bob.say("well.schem").said
    bob.say("cancel", "build a Minecraft well")
    assert "A Minecraft well" in bob.say("not from the gallery").said
    assert len(read_independently(bob.say("yes").file(".schem"))) > 6


@pytest.mark.parametrize(
    ("said", "flags"),
    [
        (["--change", "rotate it 90 degrees"], ["--rotate", 90]),
        (["--change", "turn it 90 anticlockwise", "--change", "mirror it"], ["--mirror", "x", "--rotate", 90]),
        (["--change", "rotate it 90", "--change", "mirror it", "--mirror", "z"], ["--rotate", 270]),
        (["--change", "show me a different one"], ["--seed", 1]),
    ],
)
def test_words_do_what_flags_do(bob, said, flags):
    for name, arguments in (("said", said), ("flags", flags), ("plain", [])):
        bob("mc", "build", "a 7x5 hut", *arguments, "--out", f"{name}.schem")
    said, flags, plain = ((bob.folder / f"{name}.schem").read_bytes() for name in ("said", "flags", "plain"))
    assert said == flags != plain


def test_the_next_build_inherits_nothing_from_the_last(bob, post):
    assert "Left out" not in bob("say", f"build {post} to schem, I'm on bedrock edition", "--yes").said
    assert "A Minecraft well in cobblestone" in bob.say("thanks! now I want a well").said
    assert "Java Edition only" in bob.say("make it sandstone, I play on bedrock").said
    assert "A Minecraft boat in spruce" in bob.say("now I want a boat").said
