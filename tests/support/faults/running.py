"""The run itself: keep the work going, strike each fault, let things settle, and judge."""

from collections import Counter

from support.faults import strikes, users, verdict


def run(stage, faults, *, busy):
    """With `busy`, every kind of work is under way at each fault. Returns how often each kind struck."""
    talker, builder, developer = users.Talker(stage), users.Builder(stage), users.Developer(stage)
    everyone, struck = (talker, builder, developer, users.Writer(stage)), Counter()
    for fault in faults:
        stage.note(str(fault))
        user = next(each for each in everyone if fault.moment in each.moments)
        for other in everyone if busy else (talker,):
            if other is not user and other.is_done():
                other.begin()
        # On a slow machine the lease can run out while the work is held, and then nobody is there to strike.
        while not (blow := _attempt(stage, fault, user, everyone)) and not fault.late:
            pass
        stage.note(f"  {blow or 'it came after the work had ended'}")
        struck[fault.kind] += bool(blow)
        stage.until(lambda: stage.is_ready, "the team to be whole again")
    stage.note("settling")
    stage.until(lambda: all([each.is_done() for each in everyone]), "the work to end")  # noqa: C419

    broken = verdict.broken(stage, talker, developer, builder)
    assert not broken, "\n".join(broken)
    stage.note(
        f"All holds, after {struck.total()} faults over {len(talker.accepted)} messages, {len(developer.asked)} tasks "
        f"in {len(developer.jobs)} sprints, {len(builder.jobs)} builds and {len(everyone[3].jobs)} writing jobs."
    )
    return struck


def _attempt(stage, fault, user, everyone):
    def is_caught():
        for each in everyone:
            if not stage.traps.caught and each.is_done() and each is user:
                user.begin()
        return stage.traps.caught

    stage.traps.arm(fault.moment, fault.skipped)
    stage.until(is_caught, f"the moment '{fault.moment}'")
    return strikes.strike(stage, fault, user, everyone[0])
