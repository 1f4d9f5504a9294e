"""A sprint's commits on their way between machines, with each machine's steps taken by hand."""

import os

import pytest

from bobcrew.runtime.jobs.custody import taken_up
from bobcrew.runtime.leases import LeaseLost
from bobcrew.workshops.software.git import GitFailed
from bobcrew.workshops.software.roaming import bundles, mirror, stays
from bobcrew.workshops.software.sprint.runs import Run
from support.bob import Repository

pytestmark = pytest.mark.slow


def committed(repo, size):
    (repo.root / "data").write_bytes(os.urandom(size))
    repo.commit({})
    return repo.git("rev-parse", "HEAD")


def test_a_push_that_was_about_to_leave_changes_nothing_once_the_job_is_taken(
    sprint, home, other, repo, remote, monkeypatch
):
    planned, job, swap = sprint.planned, sprint.job, mirror._swap

    def taken_meanwhile(*arguments):
        monkeypatch.setattr(mirror, "_swap", swap)
        for lease in context.leases:
            with home.store.write() as session:
                lease.fence(session).holder = None
        with taken_up(other, job) as later:
            stays.of(planned, later).show(planned.site.base)
        swap(*arguments)

    with taken_up(home, job) as context:
        stay = stays.of(planned, context)
        stay.found(planned.site.base, planned.site.base)
        stay.show(planned.site.base)
        monkeypatch.setattr(mirror, "_swap", taken_meanwhile)
        with pytest.raises(LeaseLost):
            stay.show(late := committed(repo, 1))
        with pytest.raises(LeaseLost):
            stay.keep(stay.places.holding_ref, late)

    found = remote.git("for-each-ref", "--format=%(refname) %(objectname)", "refs/bob")
    assert found == f"refs/bob/landed/{job}/2 {planned.site.base}"


def test_a_change_is_stored_up_to_a_limit(sprint, home, other, repo, monkeypatch):
    planned, job = sprint.planned, sprint.job
    monkeypatch.setattr(bundles, "MAX_BUNDLE_BYTES", 10_000)
    with taken_up(home, job) as context:
        stay = stays.of(planned, context)
        stay.found(planned.site.base, unpushed := committed(repo, 9000))
        stay.keep(ref := stay.places.saved_ref("t1"), small := committed(repo, 9000))
        with pytest.raises(GitFailed, match="--local"):
            stay.keep(ref, committed(repo, 10_000))

    with taken_up(other, job) as context:
        clone = Repository(stays.of(planned, context).root)

    assert clone.git("rev-parse", ref, stay.places.holding_ref).split() == [small, unpushed]


def test_a_conversation_is_continued_only_where_it_was_held():
    run = Run(conversation="abc", moves=1)
    assert (run.after(1).conversation, run.after(3).conversation) == ("abc", None)
