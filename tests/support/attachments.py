"""Files as people send them, made by other programs than Bob where there is one. All are model-written."""

import io

PRICES = "no,item,price\n1,Rye loaf,4.5\n2,Crème brûlée,6.25\n3,Wedding cake,180\n"
VOICE_NOTE = b"OggS\0\2" + bytes(22) + b"OpusHead"


def picture(form="PNG", size=(40, 30), colour="red", **options):
    from PIL import Image

    Image.new("RGB", size, colour).save(saved := io.BytesIO(), form, **options)
    return saved.getvalue()


def schematic(folder, block="minecraft:cobblestone"):
    """A solid cube of 27 blocks."""
    import mcschematic

    made = mcschematic.MCSchematic()
    for place in range(27):
        made.setBlock((place % 3, place // 3 % 3, place // 9), block)
    made.save(str(folder), "made", mcschematic.Version.JE_1_20_1)
    return (folder / "made.schem").read_bytes()


def workbook(*rows, form="General", hidden=()):
    import openpyxl

    book = openpyxl.Workbook()
    book.active.title = "Prices"
    for row in rows:
        book.active.append(row)
        book.active.cell(book.active.max_row, len(row)).number_format = form
    costs = book.create_sheet("Costs")
    costs.sheet_state = "hidden"
    costs.append(hidden)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def pdf(*pages, password=None):
    import pypdf
    from pypdf.generic import ContentStream, DictionaryObject, NameObject

    def named(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer = pypdf.PdfWriter()
    font = named(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for text in pages:
        page, drawn = writer.add_blank_page(200, 200), ContentStream(None, writer)
        page[NameObject("/Resources")] = named(Font=named(F=font))
        drawn.set_data(f"BT /F 12 Tf 10 100 Td ({text}) Tj ET".encode())
        page.replace_contents(drawn)
    if password:
        writer.encrypt(password)
    writer.write(saved := io.BytesIO())
    return saved.getvalue()
