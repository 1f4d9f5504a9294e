"""Conversations, sprints and builds on three workers, while things break. `scripts/faults` runs it for longer."""

import os
import sys
import time
from itertools import takewhile

import pytest

from support.faults import running, schedule
from support.faults.stage import staged

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="only Linux can fill one disk")]
CI_SEED = 26
"""Its five faults strike a message, a document, a build and two sprints."""
SEED, MINUTES = int(os.environ.get("FAULTS_SEED", 2)), float(os.environ.get("FAULTS_MINUTES", 3))


@pytest.mark.timeout(600)
def test_each_fault_once_loses_nothing_and_doubles_nothing(bob, tmp_path, monkeypatch):
    with staged(bob, tmp_path, monkeypatch) as stage:
        assert running.run(stage, schedule.round_of(CI_SEED), busy=False) == dict.fromkeys(schedule.STRIKES, 1)


@pytest.mark.long
@pytest.mark.timeout(60 * MINUTES + 600)
def test_minutes_of_faults_lose_nothing_and_double_nothing(bob, tmp_path, monkeypatch):
    print(f"\nSeed {SEED}, for {MINUTES:g} minutes. Again: scripts/faults --seed {SEED} --minutes {MINUTES:g}")
    with staged(bob, tmp_path, monkeypatch) as stage:
        end = time.monotonic() + 60 * MINUTES
        assert running.run(stage, takewhile(lambda _: time.monotonic() < end, schedule.endless(SEED)), busy=True)
