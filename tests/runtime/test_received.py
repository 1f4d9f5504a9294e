import gzip
import io
import json
import random
import zipfile
from datetime import datetime
from pathlib import PurePosixPath, PureWindowsPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bobcrew.channels.messaging import attachments
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.received import documents, names, pictures
from bobcrew.runtime.received.kinds import READS, Kind
from bobcrew.runtime.received.reading import Reading, read
from support.attachments import PRICES, VOICE_NOTE, pdf, picture, schematic, workbook


def refusal(name, data):
    with pytest.raises(BadInput) as raised:
        read(name, data)
    return str(raised.value)


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("../../.ssh/authorized_keys", "authorized_keys"),
        (r"C:\Users\Ann\Preise (März).csv", "Preise (März).csv"),
        (".gitignore", "gitignore"),
        ("-rf", "rf"),
        ("@everyone `x`\n\u202egnp.txt", "everyone x gnp.txt"),
        ("NUL.txt", "_NUL.txt"),
        ("..", "file"),
        ("a" * 100 + ".csv", "a" * 100 + ".csv"),
        ("a" * 101 + ".csv", "a" * 100 + ".csv"),
        ("मूल्य.csv", "मूल्य.csv"),
    ],
)
def test_a_name_is_made_safe(sent, kept):
    assert names.safe(sent) == kept


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.text(st.sampled_from("ab./\\ -:\0\n\ud800é價") | st.characters(), max_size=150))
def test_any_name_becomes_one_visible_file(sent):
    kept = names.safe(sent)
    assert kept == PurePosixPath(kept).name == PureWindowsPath(kept).name == names.safe(kept)
    assert kept.isprintable()
    assert kept[0] not in ".- "


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((PRICES, one) for one in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")),
        ("item,price\nrye,£4\n", "cp1252"),
        ("товар;цена\nХлеб ржаной;45\nБулочка с маком;30\n", "cp1251"),  # noqa: RUF001
        ("品名,価格\n食パン,300円\nあんぱん,150円\n", "cp932"),
        ("商品,价格\n面包,12元\n生日蛋糕,88元\n", "gb18030"),
        *((text, "utf-8") for text in ("BMW prices\n" * 9, "MZ 250,900\n", "\nID3,1\n", '{"steps": ["mix", "bake"]}')),
    ],
)
def test_text_is_read_as_it_was_written(text, encoding):
    assert read("list.csv", text.replace("\n", "\r\n").encode(encoding)) == Reading("list.csv", Kind.TEXT, text)


def test_the_content_decides_the_kind_and_corrects_the_name(tmp_path):
    blocks = schematic(tmp_path)
    blueprint = json.dumps({"name": "slab", "steps": [{"op": "set", "at": [0, 0, 0], "block": "stone"}]}).encode()
    sent = {
        "logo.exe": picture(),
        "photo.JPEG": picture("JPEG"),
        "sticker": picture("WEBP"),
        "mark.txt": b'<?xml version="1.0"?>\n<!-- drawn -->\n<svg xmlns="http://www.w3.org/2000/svg"/>',
        "hut.png": blocks,
        "twice.litematic": gzip.compress(blocks),
        "plain.nbt": gzip.decompress(blocks),
        "slab.txt": blueprint,
        "menu": pdf("Rye 4.50"),
    }
    assert {(found := read(*file)).name: found.kind for file in sent.items()} == {
        **dict.fromkeys(["logo.png", "photo.JPEG", "sticker.webp", "mark.svg"], Kind.PICTURE),
        **dict.fromkeys(["hut.schem", "twice.litematic", "plain.nbt", "slab.json"], Kind.SCHEMATIC),
        "menu.pdf": Kind.TEXT,
    }


@pytest.mark.parametrize(
    ("data", "what"),
    [
        (VOICE_NOTE, "a recording"),
        (b"\0\0\0\x18ftypmp42" + bytes(20), "a video or a recording"),
        (b"\0\0\0\x18ftypheic" + bytes(20), "a picture in a less usual format"),
        (b"\x7fELF\2\1" + bytes(50), "a program"),
        (b"MZ\x90\0" + bytes(60), "a program"),
        (b"\xd0\xcf\x11\xe0" + bytes(60), "an older or a locked kind of Office file"),
        (gzip.compress(bytes(10**6), mtime=0), "an archive"),
        (random.Random(1).randbytes(2000), "a kind of file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_rest_is_declined_with_what_bob_does_read(data, what):
    assert refusal("prices.csv", data) == f"prices.csv is {what}, which I cannot read. {READS}"


def test_a_word_file_gives_its_tables_letterhead_and_tracked_changes():
    import docx
    from docx.oxml import OxmlElement

    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Call 555-0100"
    paragraph = document.add_paragraph("Open ")
    for tag, text in (("w:del", "never"), ("w:ins", "daily")):
        paragraph._p.append(change := OxmlElement(tag))
        change.append(paragraph.add_run(text)._r)
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ("Rye", "4.50"), strict=True):
        cell.text = text
    document.save(saved := io.BytesIO())
    assert read("menu.docx", saved.getvalue()).text == "Open daily\nRye | 4.50\nCall 555-0100"


@pytest.mark.parametrize(
    ("value", "form", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (4.495, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "$4.50"),
        (4.5, "#,##0.00\\ [$€-407]", "4.50 €"),
        (0.075, "0.0%", "7.5%"),
        (2134, "00000", "02134"),
        (5550100, "000-0000", "5550100"),
        (datetime(2026, 3, 1), "dd/mm/yyyy", "2026-03-01"),
    ],
)
def test_a_spreadsheet_is_read_as_it_is_shown(value, form, shown):
    data = workbook(["Rye", None, value], form=form, hidden=["what it costs us"])
    assert read("prices.xlsx", data).text == f"Sheet: Prices\nRye |  | {shown}"


def test_a_pdf_gives_its_text_or_the_reason_why_not(monkeypatch):
    assert read("menu.pdf", pdf("Rye 4.50", "Bun 2")).text == "Rye 4.50\nBun 2"
    assert "such as a scan" in refusal("menu.pdf", pdf(""))
    assert "locked with a password" in refusal("menu.pdf", pdf("Rye", password="secret"))
    monkeypatch.setattr(documents, "MAX_SECONDS", -1)
    assert "takes longer to read than the limit" in refusal("menu.pdf", pdf("Rye"))


def test_what_is_empty_damaged_or_scripted_is_declined():
    assert "is empty" in refusal("a.txt", b" \n")
    assert "is empty" in refusal("a.xlsx", workbook())
    assert "damaged picture" in refusal("a.png", picture()[:60])
    assert "damaged PDF" in refusal("a.pdf", b"%PDF-1.7\nnothing")
    assert "damaged archive or document" in refusal("a.xlsx", workbook(["Rye"])[:900])
    assert "with a script in it" in refusal("a.svg", b'<svg onload="go()"/>')


@pytest.mark.parametrize(
    ("module", "limit", "size", "make"),
    [
        (documents, "MAX_CHARACTERS", 8, lambda: b"Rye,4.50"),
        (documents, "MAX_CHARACTERS", 8, lambda: pdf("Rye 4.50")),
        (documents, "MAX_PAGES", 2, lambda: pdf("Rye", "Bun")),
        (documents, "MAX_CELLS", 4, lambda: workbook(["Rye", 4], ["Bun", 2])),
        (pictures, "MAX_PIXELS", 1200, picture),
    ],
)
def test_a_file_may_reach_each_limit_but_not_pass_it(monkeypatch, module, limit, size, make):
    monkeypatch.setattr(module, limit, size)
    assert read("file", data := make()).kind in (Kind.TEXT, Kind.PICTURE)
    monkeypatch.setattr(module, limit, size - 1)
    assert "limit" in refusal("file", data)


def test_a_zip_bomb_is_refused_unopened(monkeypatch):
    data = workbook(["Rye"])
    unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
    monkeypatch.setattr(documents, "MAX_UNPACKED_BYTES", unpacked)
    assert "Rye" in read("a.xlsx", data).text
    monkeypatch.setattr(documents, "MAX_UNPACKED_BYTES", unpacked - 1)
    assert "unpacks to more than" in refusal("a.xlsx", data)


def test_the_size_and_the_number_of_files_are_limited():
    full = picture().ljust(attachments.MEGABYTE, b"\0")
    assert attachments.checked("../logo", full, 1) == "logo.png"
    with pytest.raises(BadInput, match="logo is larger than the limit of 1 MB"):
        attachments.checked("../logo", full + b"\0", 1)
    attachments.check_count(attachments.MAX_FILES)
    with pytest.raises(BadInput, match="Send fewer"):
        attachments.check_count(attachments.MAX_FILES + 1)


def test_a_photo_is_published_upright_and_without_its_place():
    from PIL import ExifTags, Image

    notes = Image.Exif()
    notes[ExifTags.Base.Orientation], notes[ExifTags.IFD.GPSInfo] = 6, {ExifTags.GPS.GPSLatitudeRef: "N"}
    published = Image.open(io.BytesIO(pictures.for_publishing(picture("JPEG", exif=notes))))
    assert (published.format, published.size, dict(published.getexif())) == ("JPEG", (30, 40), {})
    assert pictures.for_publishing(picture()) == picture()


@pytest.mark.slow
def test_a_mangled_file_is_read_or_declined_and_never_a_crash(tmp_path):
    chance, outcomes = random.Random(8), set()
    for data in (picture(), picture("JPEG"), pdf("Rye"), workbook(["Rye", 4]), schematic(tmp_path), PRICES.encode()):
        for _ in range(40):
            place = chance.randrange(len(data))
            mangled = data[:place] + chance.randbytes(4) + data[place + 4 :] * chance.randrange(2)
            try:
                outcomes.add(read("file", mangled).kind)
            except BadInput as fault:
                outcomes.add(str(fault).split()[0])
    assert outcomes == {*Kind, "file"}
