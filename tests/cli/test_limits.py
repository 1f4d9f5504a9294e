import pytest

from bobcrew.channels.messaging import attachments
from bobcrew.cli import feedback, job_lists, sending, why
from bobcrew.runtime import reasons
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.jobs.records import Job
from bobcrew.workshops.software.feedback.records import Feedback


def test_only_the_latest_jobs_reasons_and_feedback_are_listed(bob, home):
    with home.store.write() as session:
        for number in range(job_lists.LISTED + 1):
            session.add(Job(id=str(number), workshop="toy", title="", plan={}, settings={}, ending="done", finished=1))
        for _ in range(why.LISTED + 1):
            reasons.record(session, reasons.Kind.ACTED, "Went on", "Nothing was open.")
        session.add_all(Feedback(answers=[{"text": "Slow"}]) for _ in range(feedback.LISTED + 1))
    assert len(bob("jobs")["jobs"]) == job_lists.LISTED
    assert len(bob("why")["decisions"]) == why.LISTED
    assert len(bob("feedback", "--list")["feedback"]) == feedback.LISTED


@pytest.mark.slow
def test_only_the_latest_builds_are_listed(bob, rcon, monkeypatch):
    monkeypatch.setattr("bobcrew.cli.minecraft.history.LISTED", 1)
    jobs = [bob("mc", "build", "a 1x1x1 cube", f"--at={x},70,0", "--rcon", rcon.address)["id"] for x in (0, 2)]
    assert [build["id"] for build in bob("mc", "builds")["builds"]] == jobs[1:]


def test_the_files_of_a_message_share_one_limit(tmp_path):
    paths, half = [tmp_path / "a.txt", tmp_path / "b.txt"], attachments.MEGABYTES * attachments.MEGABYTE // 2
    for path in paths:
        path.write_bytes(bytes(half))
    assert len(sending.read(paths)) == 2
    paths[0].write_bytes(bytes(half + 1))
    with pytest.raises(BadInput, match="Send them apart"):
        sending.read(paths)
