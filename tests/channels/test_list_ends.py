from bobcrew.channels.messaging import formatting
from bobcrew.channels.web.prose import tree
from support.pigeon import AS_WRITTEN

REPORT = "- t2 blocked\n  It is kept.\nVerified"


def test_a_line_that_is_not_indented_is_no_part_of_the_last_item():
    assert tree(REPORT) == [("ul", "", [("li", "", ["t2 blocked", "\n", "It is kept."])]), ("p", "", ["Verified"])]
    assert [piece.text for piece in formatting.pieces(REPORT, AS_WRITTEN)] == [REPORT]
