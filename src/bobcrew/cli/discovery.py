"""The step of `bob next` in a repository that has code and no documents."""

import uuid

from bobcrew.cli import jobs, output
from bobcrew.cli.flags import Flags
from bobcrew.cli.questions import how_to_answer, put_to_user, shown
from bobcrew.runtime import questions, teaching
from bobcrew.runtime.errors import NeedsAnswer
from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records
from bobcrew.workshops import registry
from bobcrew.workshops.software.repository import Repository
from bobcrew.workshops.software.roaming import departing


def discover(home: Home, here: Repository, flags: Flags) -> int:
    from bobcrew.workshops.software.discovery import starting

    with home.store.read() as session:
        records.refuse_if_taken(session, here.key_in(session))
    given = {"budget": flags.budget, "push": False if flags.local else None}
    overrides = {name: value for name, value in given.items() if value is not None}
    teaching.explain(home, "discovery.analysis")
    sprint = starting.plan(home, here.root, agent=flags.agent, project=flags.project, overrides=overrides)
    plan = departing.plan_of(home, sprint.model_copy(update={"later": flags.detach}))
    with home.store.write() as session:
        job = registry.submit(session, home, plan, uuid.uuid4().hex, detached=flags.detach)
    output.note(f"Discovery {job}, of {sprint.site.base_name}.")
    if flags.detach:
        return jobs.hand_over(home, job)
    result = jobs.carry(home, job)
    with home.store.read() as session:
        question = questions.find(session, name) if (name := result.facts.get("question")) else None
    if question is None or question.closed or not result.ok:
        return jobs.report(home, result)
    # Without a terminal the question is raised, and its error is the one object that --json prints.
    with output.held() as fields:
        jobs.report(home, result)
    if flags.yes:
        output.result(f"{shown(question)}\n{how_to_answer(question)}", **fields)
        return 0
    try:
        output.result(put_to_user(home, question)[1])
    except NeedsAnswer as waiting:
        waiting.fields = fields | waiting.fields
        raise
    return 0
