from dataclasses import replace

from bobcrew.runtime import spend
from bobcrew.runtime.asking import Thresholds
from bobcrew.runtime.jobs import records
from bobcrew.workshops.software import backlog, estimates, repository
from bobcrew.workshops.software.onward import milestones
from bobcrew.workshops.software.sprint.history import SprintRow


def test_an_estimate_rests_on_priced_sprints_and_decides_whether_bob_asks(home, repo, monkeypatch):
    with home.store.write() as session:
        number = repository.register(session, repository.Repository(repo.root))

    def ended(name, project, dollars, *statuses):
        with home.store.write() as session:
            session.add(job := records.Job(id=name, workshop="software", title=name, plan={}, settings={}))
            session.flush()
            session.add(SprintRow(job=name, repository=number, project=project))
            facts = {"tasks": [{"status": status} for status in statuses]}
            records.finish(session, job, records.Result(ok=True, report="", facts=facts))
        spend.record(home.store, spend.Usage(source="agent", cost_usd=dollars, seconds=9), purpose="task", job=name)
        spend.record(home.store, spend.Usage(source="model", cost_usd=0.5), purpose="review", job=name)

    ended("unpriced", "shop", None, "done")
    assert estimates.dollars(home, number, "shop", 3) is None
    ended("other", "blog", 3.5, "done", "failed", "blocked")
    assert estimates.dollars(home, number, "shop", 3) == 6
    ended("own", "shop", 0.5, "done")
    assert estimates.dollars(home, number, "shop", 3) == 3
    monkeypatch.setattr(estimates, "SPRINTS_READ", 1)
    assert estimates.dollars(home, number, "new", 3) == 3

    with home.store.write() as session:
        task = backlog.add(session, number, "One more")
    for limit, asks in ((1, False), (0.99, True)):
        strict = replace(home, settings=home.settings.model_copy(update={"ask": Thresholds(dollars=limit)}))
        assert bool(milestones.weigh(strict, repo.root, number, [task], can_pair=False)) is asks
