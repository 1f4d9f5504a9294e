import asyncio
import io

import pytest
from PIL import Image

from bobcrew.channels.messaging.attachments import MEGABYTE
from bobcrew.channels.messaging.service import Button, File, Parcel
from bobcrew.runtime import artifacts
from bobcrew.runtime.inbox import Message
from support.bob import eventually
from support.services import rows
from support.services.whatsapp import CloudApi
from support.whatsapp_chat import chatting, post
from support.whatsapp_rules import taken

pytestmark = pytest.mark.slow


def picture(mode):
    Image.new(mode, (4, 4)).save(data := io.BytesIO(), "PNG")
    return data.getvalue()


@pytest.mark.parametrize(
    ("labels", "kind"),
    [
        (["a", "b", "c" * 20], "button"),
        (["a", "b", "c" * 21], "list"),
        (["a", "b", "c", "d"], "list"),
        ([f"{number} {'😀' * 50}" for number in range(10)], "list"),
    ],
)
def test_choices_are_buttons_where_they_fit_and_else_a_list(labels, kind):
    from bobcrew.channels.whatsapp import contents, events

    buttons = [Button(label=label, value=f"1:{place}") for place, label in enumerate(labels)]
    name, content = contents.of_text(Parcel(key="", text="Which?", buttons=buttons))
    with CloudApi() as api:
        shown = taken({"type": name, name: content}, {}).buttons.values()
        pressed = api.body(api.change(*(api.message(api.owner, "interactive", one) for one in shown)))
    assert content["type"] == kind
    assert [one.pressed for one in events.read(pressed, api.phone_id).messages] == [one.value for one in buttons]


def test_a_picture_that_whatsapp_would_not_show_is_a_document():
    from bobcrew.channels.whatsapp.contents import MAX_PICTURE_BYTES, upload_of

    pictures = (picture("RGBA").ljust(MAX_PICTURE_BYTES), picture("RGB").ljust(MAX_PICTURE_BYTES + 1), picture("P"))
    kinds = [upload_of(File(name="a.png", data=data, media_type="image/png")).kind for data in pictures]
    assert kinds == ["image", "document", "document"]


def test_every_kind_of_file_keeps_its_name_and_bytes(api):
    files = {name: name.encode() + b"\0\xff\r\n" for name in ("a.schem", "b.zip", "ç.md", "d.html", "e.docx", "f.pdf")}
    with chatting(api) as home:
        post(home, "Built.", files=files)
        api.awaits(api.owner, "Built.")
    assert {name: data for one in api.heard(api.owner) for name, data in one.files.items()} == files
    types = [media_type.rpartition(".")[2] for media_type, _ in api.media.values()]
    assert types == [*["text/plain"] * 4, "document", "application/pdf"]


def test_a_file_is_fetched_only_for_someone_admitted_within_the_limit_and_from_whatsapp(api, monkeypatch):
    monkeypatch.setenv("BOB_WHATSAPP__FILE_MEGABYTES", "1")
    with chatting(api) as home, CloudApi() as other:
        api.send_file(api.stranger, "a.txt", b"a", "")
        api.awaits(api.stranger, "pairing code")
        assert not api.downloads
        api.send_file(api.owner, "large.txt", bytes(MEGABYTE + 1), "")
        api.awaits(api.owner, "larger than the limit of 1 MB")
        api.addresses[b"moved"], other.token = f"{other.url}/whatsapp_business/attachments/1", "another"
        api.send_file(api.owner, "moved.txt", b"moved", "")
        api.awaits(api.owner, "could not download")
        assert other.refused == 0
        api.send_file(api.owner, "logo.png", full := picture("RGB").ljust(MEGABYTE), "cancel", kind="image")
        (logo,) = eventually(lambda: rows(home, Message))[0].attached
        assert (logo.name[-4:], artifacts.read(home.store, logo)) == (".png", full)


def test_a_download_stops_at_the_limit(api):
    from bobcrew.channels.whatsapp import graph

    async def download():
        async with graph.opened(api.url, api.token, api.phone_id) as calls:
            return await calls.download("7", 10)

    api.media["7"] = ("text/plain", bytes(4 * MEGABYTE))
    assert 10 < len(asyncio.run(download())) < MEGABYTE


def test_which_addresses_are_metas():
    import httpx

    from bobcrew.channels.whatsapp.graph import is_metas

    api, own = httpx.URL("https://graph.facebook.com"), ["https://lookaside.fbsbx.com/a", "https://graph.facebook.com/"]
    others = ["http://lookaside.fbsbx.com/a", "https://notfbsbx.com/", "https://lookaside.fbsbx.com.example/"]
    assert [url for url in (*own, *others) if is_metas(httpx.URL(url), api)] == own
