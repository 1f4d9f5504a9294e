import pytest
from hypothesis import given
from hypothesis import strategies as st

from bobcrew.channels.email import vouching

DMARC = "dmarc=pass header.from=home.example"


def vouches(*values, server="mx.crew.example"):
    headers = [("received", "by a host") if value is None else ("authentication-results", value) for value in values]
    try:
        vouching.check(headers, server, "home.example")
    except vouching.Unvouched:
        return False
    return True


def fastmail(verdicts):
    checks = ("x-csa=none; x-ptr=pass smtp.helo=out.home.example", "bimi=skipped (no policy)", "arc=none", verdicts)
    return [f"phl-mx-03.messagingengine.com; {check}" for check in checks]


@pytest.mark.parametrize(
    ("server", "values"),
    [
        (
            "mx.google.com",
            [
                "mx.google.com; dkim=pass header.i=@home.example header.s=a header.b=Ab+/; arc=pass (i=1 spf=pass "
                "dkim=pass); spf=pass (google.com: domain of a=b@out.example designates 192.0.2.1 as permitted sender) "
                'smtp.mailfrom="a=b@out.example"'
            ],
        ),
        ("*.messagingengine.com", fastmail("dmarc=pass policy.dwl=pass (p=none,d=none) header.from=home.example")),
        ("*.icloud.com", ['bimi.icloud.com; bimi=skipped reason="no dmarc"', f"dmarc.icloud.com; {DMARC}"]),
        (
            "unnamed",
            [
                "spf=pass (sender IP is 192.0.2.1) smtp.mailfrom=out.example; crew.example; dkim=none (message not "
                "signed) header.d=none;dmarc=pass action=none header.from=home.example;compauth=pass reason=100"
            ],
        ),
        ("mx.crew.example", ["MX.Crew.Example 1; DMARC = Pass (a (nested) comment; here) header.from=Home.Example;"]),
        ("mx.crew.example", ["mx.crew.example; dmarc=none; spf=pass smtp.mailfrom=bounce@home.example"]),
        ("mx.crew.example", ['mx.crew.example; dkim=fail reason="bad (so)"; dkim=pass header.d=home.example']),
    ],
)
def test_the_forms_of_providers_vouch(server, values):
    assert vouches(*values, server=server)
    assert not vouches(*(value.replace("ome.", "ouse.") for value in values), server=server)
    assert not vouches(*values, server="mx.other.example")


@pytest.mark.parametrize(
    "verdicts",
    [
        "none",
        "dmarc=pass",
        "dmarc=bestguesspass header.from=home.example",
        "dmarc=pass header.from=home.example.evil.example",
        "dkim=pass header.d=evilhome.example",
        "dkim=pass header.d=kid.home.example",
        "dkim=pass header.d=evil.example header.i=@home.example",
        "spf=pass smtp.helo=home.example",
        "spf=softfail smtp.mailfrom=home.example",
        "spf=pass smtp.mailfrom=home.example@evil.example",
        "spf=pass smtp.mailfrom=@evil.example:ann@home.example",
        "spf=pass smtp.mailfrom=home.example smtp.mailfrom=evil.example",
        "spf=pass smtp.mailfrom=home.example(.evil.example",
        "spf=pass smtp.mailfrom=home.example; spf=pass smtp.mailfrom=evil.example",
        "spf=pass smtp.mailfrom=home.example; dmarc=fail header.from=home.example",
        f"{DMARC}; dmarc=none header.from=home.example",
        f"x-arc-{DMARC}; iprev=pass",
        f"spf=none (; {DMARC})",
        f"spf=none (a (b) ; {DMARC} ;)",
        f"spf=none (a\\); {DMARC}; \\()",
        f'spf=none reason="; {DMARC}; "',
        f'spf=none reason="a\\"; {DMARC}; b=\\""',
        'dkim=pass reason="header.d=home.example" header.d=evil.example',
        f'spf=pass (domain of "a); {DMARC}; ("@evil.example) smtp.mailfrom=evil.example',
        f'spf=pass (domain of a); {DMARC}; (@evil.example) smtp.mailfrom="a); {DMARC}; ("@evil.example',
        f"spf=none ); {DMARC}",
    ],
)
def test_what_only_looks_like_a_pass_does_not_vouch(verdicts):
    assert not vouches(f"mx.crew.example; {verdicts}")


@pytest.mark.parametrize(
    "above",
    [
        ["mx.crew.example; spf=fail smtp.mailfrom=home.example"],
        ["mx.crew.example; none"],
        ["mx.crew.example; auth=pass smtp.auth=sam"],
        ["mx.crew.example; arc=none", None],
        ["mx.other.example; arc=none"],
    ],
)
def test_a_header_below_the_servers_own_counts_for_nothing(above):
    assert vouches(f"mx.crew.example; {DMARC}", *above)
    assert not vouches(*above, f"mx.crew.example; {DMARC}")


def test_a_server_is_known_by_its_whole_name():
    assert not vouches()
    assert not vouches(f"(mx.crew.example) mx.crew.example.evil.example; {DMARC}")
    assert not vouches(f"evilmessagingengine.com; {DMARC}", server="*.messagingengine.com")
    assert not vouches(*fastmail("spf=none"), *fastmail(DMARC), server="*.messagingengine.com")


def test_the_length_of_a_header_is_limited():
    longest = f"mx.crew.example; {DMARC}".ljust(vouching.MAX_RESULTS_CHARACTERS)
    assert (vouches(longest), vouches(f"{longest} ")) == (True, False)


ODD = st.lists(st.sampled_from([*'()";\\ @', " reason=", "a=b"]), max_size=3).map("".join)


@given(ODD, ODD)
def test_no_address_that_a_sender_chooses_can_vouch(before, after):
    chosen = f"{before}); {DMARC}; {after}("
    quoted = '"{}"@evil.example'.format(chosen.replace("\\", "\\\\").replace('"', '\\"'))
    for in_comment in (quoted, chosen):
        assert not vouches(f"mx.crew.example; spf=pass (domain of {in_comment}) smtp.mailfrom={quoted}")
