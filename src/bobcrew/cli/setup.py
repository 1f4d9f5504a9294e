"""`bob model`, `bob cost` and `bob doctor`."""

import os
from dataclasses import asdict

from bobcrew.cli import output
from bobcrew.runtime import daily, health, privacy, spend
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.home import open_home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.models import choice


def model(name: str | None = None, /) -> None:
    """Show the language model, or choose one and have Bob remember it.

    Parameters
    ----------
    name
        PROVIDER:MODEL (anthropic, openai, google, openrouter, ollama), a name on the server at BOB_BASE_URL, or none.
    """
    home = open_home()
    if name is not None:
        choice.choose(home, name)
        if os.environ.get("BOB_MODEL"):
            output.note("Saved, but BOB_MODEL is set and outranks it.")
        home = open_home()
    found = choice.found()
    lines = [f"Model: {home.settings.model or 'not chosen'}", *(f"A key was found for: {name}" for name in found)]
    output.result("\n".join(lines), model=home.settings.model, found=found)


def cost(*, job: str | None = None) -> None:
    """Show what models, agents and bots have cost, and today's spend against the daily cap.

    Parameters
    ----------
    job
        Count only this job's calls.
    """
    home = open_home()
    if job is not None:
        with home.store.read() as session:
            records.find(session, job)
    spent, bots = spend.totals(home.store, job=job), spend.totals(home.store, job=job, by_bot=True)
    today = daily.today(home)
    parts = (
        f"{_spend_table('source', spent)}\nTotal: {spend.describe(spent)}" if spent else "Nothing has been spent.",
        _spend_table("bot", bots) if bots else "",
        f"Today, against the daily cap: {today.describe()}." if job is None else "",
    )
    output.result(
        "\n\n".join(filter(None, parts)),
        cost_usd=spend.dollars(spent),
        unpriced_calls=sum(total.unpriced_calls for total in spent),
        sources=[asdict(total) for total in spent],
        bots=[{"bot": fields.pop("source"), **fields} for fields in map(asdict, bots)],
        today=asdict(today),
    )


def _spend_table(heading: str, spent: list[spend.Total]) -> str:
    rows = [(t.source, t.calls, t.input_tokens, t.output_tokens, spend.describe([t])) for t in spent]
    return output.table((heading, "calls", "tokens in", "tokens out", "cost"), rows)


def doctor() -> int:
    """Check the set-up, and say what to mend. If a model is chosen, it is asked for one word.

    Bob also connects to each saved Minecraft server, and logs in to each chat service.
    """
    from bobcrew.channels import checkups
    from bobcrew.workshops import registry

    home = open_home()
    findings = health.examine(home) + privacy.mend(home) + registry.examine(home) + checkups.examine(home)
    failed = [finding.detail for finding in findings if finding.status == "failed"]
    text = output.table(("check", "status", "detail"), ((f.name, f.status, f.detail) for f in findings))
    output.result(text, ok=not failed, checks=[asdict(f) for f in findings], **({"error": failed[0]} if failed else {}))
    return BobError.exit_code if failed else 0
