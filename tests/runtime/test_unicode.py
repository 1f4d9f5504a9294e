from bobcrew.runtime import unicode

ODD = "a\tb\n\0c\x9b\udcff\u200b é"


def test_each_cleaning_takes_out_only_what_it_says():
    assert unicode.encodable(ODD) == "a\tb\n\0c\x9b?\u200b é"
    assert unicode.storable(ODD) == "a\tb\nc\x9b?\u200b é"
    assert unicode.without_controls(ODD) == "a\tb\nc\u200b é"
    assert unicode.printable_line(ODD) == "a b c é"
