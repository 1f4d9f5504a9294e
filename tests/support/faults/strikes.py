"""The faults. Each lets the held work go on once it has begun, and ends only after it has bitten."""

import errno
import os
import time


def strike(stage, fault, user, talker):
    """Returns what it did to the work, in words, or None if it came after the work had ended."""
    if fault.late:
        stage.traps.release()
        time.sleep(fault.late)
    victim, epoch = stage.holder(user.lease)
    if victim is None and fault.kind != "model":
        stage.traps.release()
        return None
    return _KINDS[fault.kind](_Blow(stage, fault, user, talker, victim, epoch))


class _Blow:
    def __init__(self, stage, fault, user, talker, victim, epoch):
        self.stage, self.fault, self.user, self.talker = stage, fault, user, talker
        self.victim, self.lease, self.epoch = victim, user.lease, epoch

    def kill(self):
        self.victim.kill()
        self.stage.traps.release()
        time.sleep(self.fault.seconds)
        self.victim.start()
        return f"killed {self.victim.name}, which held {self.lease}"

    def freeze(self):
        self.victim.freeze()
        self.stage.traps.release()
        # Only `bob serve` takes a room's turns, and there is one of those.
        if self.user is not self.talker:
            self.stage.until(self._is_over_for_the_victim, f"{self.lease} to be adopted")
        time.sleep(self.fault.seconds)
        adopter, _ = self.stage.holder(self.lease)
        self.victim.thaw()
        adopted = f", and {adopter.name} had it when it woke" if adopter not in (None, self.victim) else ""
        return f"froze {self.victim.name}, which held {self.lease}{adopted}"

    def database(self):
        self.stage.hang_up()
        self.stage.database.stop()
        self.stage.traps.release()
        self.talker.begin()
        time.sleep(self.fault.seconds)
        self.stage.database.start()
        return f"crashed PostgreSQL while {self.victim.name} held {self.lease}"

    def disk(self):
        disk, pid = self.victim.disk, self.victim.process.pid
        disk.fill(pid)
        passed, logged = len(self.stage.traps.passed), len(self.victim.log)
        self.stage.traps.release()

        def has_bitten():
            unwritten = any(moment == "unwritten" for moment, _ in self.stage.traps.passed[passed:])
            [job] = self.stage.rows("SELECT outcome FROM jobs WHERE id = %s", self.user.job)
            said = f"{self.victim.log[logged:]} {job.outcome}"
            return unwritten or "disk is full" in said or os.strerror(errno.EFBIG) in said

        self.stage.until(lambda: has_bitten() or self._is_over_for_the_victim(), "the disk to bite")
        time.sleep(self.fault.seconds)
        disk.free(pid)
        if not has_bitten() and self.fault.moment == "agent":
            return None
        unnoticed = "" if has_bitten() else " and did not complain"
        return f"filled the disk of {self.victim.name}, which held {self.lease}{unnoticed}: {disk.how}"

    def model(self):
        model, before = self.stage.model, self.stage.model.refused
        model.down = True
        self.stage.traps.release()
        self.stage.until(lambda: model.refused > before, "the model to refuse")
        time.sleep(self.fault.seconds)
        model.down = False
        return f"the model refused {model.refused - before} requests"

    def _is_over_for_the_victim(self):
        ended = self.stage.rows("SELECT 1 FROM jobs WHERE id = %s AND ending IS NOT NULL", self.user.job)
        return bool(ended) or self.stage.holder(self.lease) != (self.victim, self.epoch)


_KINDS = {kind: getattr(_Blow, kind) for kind in ("kill", "freeze", "database", "disk", "model")}
