"""What must hold once things have settled. Each reads the database, the remote, GitHub or the world for itself."""

from collections import Counter


def no_accepted_message_is_lost(stage, talker):
    stored = [message.id for message in stage.rows("SELECT id FROM inbox WHERE outcome IS NOT NULL ORDER BY id")]
    assert stored == sorted(talker.accepted), "A message is lost, or stored twice"
    replies = Counter(reply.text for reply in stage.rows("SELECT text FROM outbox"))
    answers = {riddle: replies[f"The answer to {riddle} is a river."] for riddle in talker.accepted.values()}
    assert answers == dict.fromkeys(answers, 1), "A message is not answered once"


def no_finished_task_is_lost(stage, developer):
    merged = stage.hub.git("ls-tree", "--name-only", "main").split()
    assert {f"{task}.txt" for task in developer.asked} <= set(merged), "A task's work is lost"
    for task, moments in developer.finished.items():
        # An agent writes down the number of its own moment.
        assert int(stage.hub.git("show", f"main:{task}.txt")) < moments, f"{task} was finished, and then done again"


def no_task_lands_twice(stage):
    touched = Counter(stage.hub.git("log", "--full-history", "--no-merges", "--format=", "--name-only", "main").split())
    assert touched == dict.fromkeys(touched, 1), "A task landed twice"


def no_second_pull_request_opens(stage, developer):
    pulls = stage.hub.pulls()
    opened = Counter(job for pull in pulls for job in developer.jobs if job in pull["head"]["ref"])
    assert (len(pulls), opened) == (len(opened), dict.fromkeys(opened, 1)), "A sprint opened a second pull request"


def the_world_matches_the_plan(stage, builder):
    assert stage.rcon.game.blocks() == builder.planned, "The world is not as planned"
    assert (stage.rcon.game.forced, stage.rcon.faults) == (set(), []), "A chunk is left force-loaded"


def nothing_crashed(stage):
    for member in stage.members:
        assert not (member.disk.seen / "logs" / "crash.log").exists(), f"{member.name} hit a fault of its own"
        assert not any("Traceback" in line for line in member.log), f"{member.name} printed a traceback"
