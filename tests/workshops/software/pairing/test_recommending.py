"""The cases are model-written and model-labelled."""

import pytest

from bobcrew.workshops.software.pairing.recommending import READ_CHARACTERS, recommend

CASES = {
    "debugging": """
        Debug the login redirect
        debug: uploads stall
        [auth] Investigate slow sign-in
        Help me debug checkout.py
        Find out why the cache is cold
        Why does the export hang?
        Reproduce and diagnose the crash
        Fix the flaky upload test
        The importer sometimes fails
        Fix an intermittent timeout
        Fix the import | It stops halfway, and we don't know why.
        Slow start | Investigate where the time goes.
    """,
    "prototype": """
        Prototype a drag-and-drop editor
        Spike: streaming uploads
        Build a quick prototype of the dashboard
        Proof of concept for offline mode
        Experiment with a denser table
        Explore caching strategies
    """,
    "design": """
        Design the settings page
        Redesign onboarding
        Design and build the plugin API
        Decide between REST and GraphQL
        API design for billing
        Come up with a new architecture for sync
        Make the home page look better
        Add sharing | Not sure how it should work.
    """,
    "well-specified": """
        Add a --debug flag
        Add debug logging to the parser
        Debug logging should go to stderr
        Set the log level to debug
        Switch to debug mode with an option
        Remove the prototype
        Fix a typo in DESIGN.md
        Update the design doc
        Design tokens: add a spacing scale
        Implement the design in docs/cart.md
        Write the architecture document
        Guard against prototype pollution
        Add a polyfill for Array.prototype.at
        Add a `debug` command
        Rename "Explore" to "Browse"
        Add a designer role
        Add a debugger statement check
        Alert on a traffic spike
        Fix the off-by-one in paginate()
        Document why retries are capped
        Add a verbose flag | It helps people to debug their set-up.
    """,
}


@pytest.mark.parametrize("kind", CASES)
def test_each_kind_of_work_is_told_by_its_words(kind):
    for case in CASES[kind].strip().splitlines():
        title, _, details = case.strip().partition(" | ")
        found = recommend(title, details, failed_before=False)
        assert kind in found.reason, case
        assert found.mode == ("sprint" if kind == "well-specified" else "pair")


def test_a_task_that_failed_is_for_pairing_whatever_it_says():
    found = recommend("Remove a flag", "", failed_before=True)
    assert (found.mode, "failed before" in found.reason) == ("pair", True)


@pytest.mark.parametrize(("over", "mode"), [(0, "pair"), (1, "sprint")])
def test_only_the_start_of_long_details_is_read(over, mode):
    details = " no idea why".rjust(READ_CHARACTERS + over, "a")
    assert recommend("Fix the import", details, failed_before=False).mode == mode
