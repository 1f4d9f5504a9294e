"""What must hold once things have settled. Each reads the database, the remote, GitHub or the world for itself."""

from collections import Counter
from functools import partial


def broken(stage, talker, developer, builder):
    """Every promise that does not hold, as one may hide another."""
    found = []
    for promise in (
        partial(no_accepted_message_is_lost, stage, talker),
        partial(no_finished_task_is_lost, stage, developer),
        partial(no_task_lands_twice, stage),
        partial(no_second_pull_request_opens, stage, developer),
        partial(the_world_matches_the_plan, stage, builder),
        partial(nothing_crashed, stage),
    ):
        try:
            promise()
        except AssertionError as error:
            found.append(f"Not so: {promise.func.__name__.replace('_', ' ')}. {error}")
    return found


def no_accepted_message_is_lost(stage, talker):
    stored = [message.id for message in stage.rows("SELECT id FROM inbox WHERE outcome IS NOT NULL ORDER BY id")]
    assert stored == sorted(talker.accepted), f"Accepted {list(talker.accepted)}, and handled {stored}"
    replies = Counter(reply.text for reply in stage.rows("SELECT text FROM outbox"))
    answers = {riddle: replies[f"The answer to {riddle} is a river."] for riddle in talker.accepted.values()}
    assert answers == dict.fromkeys(answers, 1), f"The numbers of answers: {answers}"


def no_finished_task_is_lost(stage, developer):
    merged = stage.hub.git("ls-tree", "--name-only", "main").split()
    assert {f"{task}.txt" for task in developer.asked} <= set(merged), f"The remote has only {merged}"
    for task, moments in developer.finished.items():
        # An agent writes down the number of its own moment.
        assert int(stage.hub.git("show", f"main:{task}.txt")) < moments, f"{task} was finished, and then done again"


def no_task_lands_twice(stage):
    touched = Counter(stage.hub.git("log", "--full-history", "--no-merges", "--format=", "--name-only", "main").split())
    assert touched == dict.fromkeys(touched, 1), f"The numbers of commits: {touched}"


def no_second_pull_request_opens(stage, developer):
    pulls = stage.hub.pulls()
    opened = Counter(job for pull in pulls for job in developer.jobs if job in pull["head"]["ref"])
    assert (len(pulls), opened) == (len(opened), dict.fromkeys(opened, 1)), f"{len(pulls)} were opened: {opened}"


def the_world_matches_the_plan(stage, builder):
    wrong = set(stage.rcon.game.blocks().items()) ^ set(builder.planned.items())
    assert not wrong, f"{len(wrong)} blocks differ, such as {min(wrong)}"
    assert not stage.rcon.game.forced, f"Left force-loaded: {stage.rcon.game.forced}"
    assert not stage.rcon.faults, stage.rcon.faults


def nothing_crashed(stage):
    for member in stage.members:
        assert not (member.disk.seen / "logs" / "crash.log").exists(), f"{member.name} hit a fault of its own"
        assert not any("Traceback" in line for line in member.log), f"{member.name} printed a traceback"
