import pytest

from bobcrew.bots import enclosures
from bobcrew.runtime import artifacts
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.received import reading
from bobcrew.workshops.software.website import facts
from bobcrew.workshops.writing import figures


def sent(home, text):
    return [reading.opened(home.store, artifacts.keep(home.store, "prices.csv", text.encode()), 1)]


@pytest.mark.parametrize(
    "rows",
    [
        "1,4.5,20\n2,1180.0,1",
        '1,"4.50",20\n2,"1,180.00",1',
        "1;4,50 €;20\n2;1\u00a0180,00 €;1",
        "1\t\uff14.\uff15\uff10\t20\n2\t1'180\t1",
        "1,4.50\0,20\n2,1180,1\x1a",
    ],
)
def test_a_listed_price_is_known_however_it_was_saved(home, rows):
    known, page = enclosures.evidence(home.store, sent(home, rows)), "Rye $4.50, cake $1,180, bun $9.75"
    assert [found[0] for found in figures.unconfirmed(page, known)] == facts.unfounded(page, known) == ["$9.75"]


def test_a_text_may_have_a_few_control_codes_and_a_macs_accents(home):
    assert "Crème\n" in enclosures.shown(home.store, sent(home, "Cre\u0300me" + "\1" * reading.MAX_STRAY_CODES))
    with pytest.raises(BadInput, match="which I cannot read"):
        sent(home, "Crème" + "\1" * (reading.MAX_STRAY_CODES + 1))


def test_a_secret_in_a_file_reaches_no_prompt(home, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "made-up-for-this-test")
    assert "token=***\n" in enclosures.shown(home.store, sent(home, "token=made-up-for-this-test"))
