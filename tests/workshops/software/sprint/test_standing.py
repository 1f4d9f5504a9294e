from hypothesis import given
from hypothesis import strategies as st

from bobcrew.workshops.software.plan import PlannedTask
from bobcrew.workshops.software.sprint.standing import Outcome, Standing


@given(st.data())
def test_in_any_order_a_failure_blocks_its_dependants_and_nothing_else(data):
    names = [f"t{number}" for number in range(data.draw(st.integers(1, 9)))]
    tasks = [
        PlannedTask(id=name, title=name, after=data.draw(st.lists(st.sampled_from(["merged earlier", *names[:place]]))))
        for place, name in enumerate(names)
    ]
    failing = data.draw(st.sets(st.sampled_from(names)))
    expected = {}
    for task in tasks:
        free = all(expected.get(earlier, "done") == "done" for earlier in task.after)
        expected[task.id] = "blocked" if not free else "failed" if task.id in failing else "done"

    standing = Standing(repository=1, base="base", head="base", tasks=data.draw(st.permutations(tasks)))
    while ready := standing.ready():
        task = data.draw(st.sampled_from(ready))
        outcome = Outcome(status="failed") if task.id in failing else Outcome(status="done", commit=task.id)
        standing = Standing.model_validate_json(standing.ended(task, outcome).model_dump_json())
    assert {row["id"]: row["status"] for row in standing.rows()} == expected
    assert standing.head == ["base", *standing.done][-1]
    stopped = [task for task, status in expected.items() if status == "failed"]
    assert (standing.lacks_only(stopped), standing.lacks_only(stopped[1:])) == (bool(stopped), False)
    assert not standing.but(halted="Stopped.").lacks_only(stopped)
