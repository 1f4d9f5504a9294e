"""Pushes that a frozen worker had already decided on, and that leave once another has the job."""

import pytest

from bobcrew.runtime.jobs.custody import taken_up
from bobcrew.runtime.leases import LeaseLost, LeaseRow
from bobcrew.workshops.software.delivery import commands
from bobcrew.workshops.software.roaming import stays
from support.repeats import long

pytestmark = pytest.mark.slow


def delivers(arguments):
    return "push" in arguments and "--dry-run" not in arguments and ":refs/heads/" in " ".join(arguments)


@pytest.fixture
def freeze(home, monkeypatch):
    """Before the first git command that `at` picks, the leases end and `meanwhile` happens. Then the command runs."""

    def arm(at, meanwhile, *, started=True):
        def attempt(folder, *arguments, watch=None, **options):
            if at(arguments):
                monkeypatch.setattr(commands, "attempt", real)
                with home.store.write() as session:
                    session.query(LeaseRow).update({"holder": None})
                meanwhile()
                watch = None if started else watch
            return real(folder, *arguments, watch=watch, **options)

        real = commands.attempt
        monkeypatch.setattr(commands, "attempt", attempt)

    return arm


def refs(remote):
    return remote.git("for-each-ref", "--format=%(refname:lstrip=2)").split()


@pytest.mark.parametrize("adopter", ["delivers", *long("cancels")])
def test_a_late_delivery_makes_no_branch(sprint, home, other, remote, freeze, adopter):
    def adopt():
        if adopter == "cancels":
            sprint.cancel(other)
        result = sprint.carry(other)
        assert result.ok == (adopter == "delivers")
        # As a forge does after a merge.
        remote.git("update-ref", "-d", f"refs/heads/{result.facts['branch']}")

    freeze(delivers, adopt)
    with pytest.raises(LeaseLost):
        sprint.carry(home)
    assert refs(remote) == ["main"]


def test_a_remote_without_atomic_pushes_gets_its_delivery_but_none_that_starts_late(
    sprint, home, other, remote, freeze
):
    remote.git("config", "receive.advertiseAtomic", "false")
    freeze(lambda arguments: delivers(arguments) and "--atomic" not in arguments, lambda: None, started=False)
    with pytest.raises(LeaseLost):
        sprint.carry(home)
    assert refs(remote) == [f"landed/{sprint.job}/1", "main"]
    branch = sprint.carry(other).facts["branch"]
    assert refs(remote) == [branch, "main"]


@pytest.mark.parametrize("command", ["ls-remote", "push"])
def test_a_late_first_push_of_what_has_landed_leaves_no_ref(sprint, home, remote, freeze, command):
    with taken_up(home, sprint.job) as context:
        stay = stays.of(sprint.planned, context)
        (remote.root / "hooks/post-receive").write_text("#!/bin/sh\ntouch reached\n")
        (remote.root / "hooks/post-receive").chmod(0o755)
        freeze(lambda arguments: command in arguments, lambda: None)
        with pytest.raises(LeaseLost):
            stay.show(sprint.planned.site.base)
    assert (refs(remote), (remote.root / "reached").exists()) == (["main"], command == "push")
