"""A website's brief and result, for a person who has never heard of branches. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bobcrew.runtime.numerals import some
from bobcrew.workshops.protocol import Brief, Step
from bobcrew.workshops.software.plan import Sprint

LISTED = 10

PUBLISHING = """\
How to publish it:
1. Unpack the zip. Double-click index.html inside to try the site on your own computer.
2. Open https://app.netlify.com/drop and sign up; there is a free plan. Any other web host works too.
3. Drag the unzipped folder onto that page, or upload its files to your host. You get a web address to share.
4. After a change, upload the new files to the same site. A name of your own, such as yourname.com, costs extra.
This version is not online until you do this."""


@dataclass(frozen=True, kw_only=True)
class Handover:
    root: Path
    pages: int
    shown: bool
    """Whether the folder now holds the new version."""
    copies: Path | None
    """Where the files are that the owner edited while the sprint changed them too."""
    blanks: Sequence[str]
    unfounded: Sequence[str]
    pictures: str
    cost: str
    unshown: Sequence[str] = ()
    """The owner's new pictures that no page uses."""


def brief(sprint: Sprint) -> Brief:
    site = sprint.site
    where = (
        f"It goes in a new folder, {site.root}, which I make after your yes"
        if site.new
        else f"I change the website in {site.root}. Your own edits there are included, and earlier versions are kept"
    )
    agent = site.agent.partition(":")[0]
    tries = site.config.retries + 1
    return Brief(
        goal=sprint.goal,
        in_scope=tuple(sprint.tasks[0].details.splitlines()),
        out_of_scope=(*sprint.out_of_scope, "Putting it online: you get the steps for that"),
        constraints=(
            where,
            "It is a static site: plain pages for phones and computers, with no logins, payments or database",
            "Facts that you have not given, such as a phone number or prices, are marked for you to fill in",
        ),
        next_steps=(
            Step(bot="coder", text="write the pages" + f", with the {agent} agent" * (agent != "builtin")),
            Step(
                bot="leader", text="check that the pages are whole, and that no link or picture in the site is missing"
            ),
            Step(bot="leader", text="give you a zip, steps to publish it and, if there is a browser here, screenshots"),
        ),
        estimate=(
            f"Up to {tries} {'try' if tries == 1 else 'tries'} of at most {site.task_timeout / 60:g} minutes each. "
            f"I stop and ask if the cost reaches ${site.config.budget:g}."
        ),
    )


def handed_over(done: Handover) -> str:
    where = f"Its files are in {done.root}, and in the zip."
    if not done.shown:
        where = f"It is in the zip. I could not update {done.root}, which has been changed meanwhile."
    paragraphs = [
        f"Your website is ready. {where}",
        done.copies and f"You edited files while I was changing them too. Your copies are in {done.copies}.",
        f"I checked its {'page' if done.pages == 1 else f'{done.pages} pages'}: nothing is cut short, and every link "
        f"and picture within the site is there. Links to other sites were not tried. {done.pictures}",
        done.blanks and f"Still to fill in: {some(done.blanks, LISTED)}. Tell me these, and I will put them in.",
        done.unfounded
        and f"Do not publish before you check these, which did not come from you: {some(done.unfounded, LISTED)}. "
        "Tell me the right ones, or to take them out.",
        done.unshown and f"No page shows your {some(done.unshown, LISTED)} yet. Tell me where it should go.",
        PUBLISHING,
        f"Cost: {done.cost}",
    ]
    return "\n\n".join(str(paragraph) for paragraph in paragraphs if paragraph)


def failed(root: Path, why: Sequence[str], cost: str) -> str:
    lines = ["I could not finish the website, so there is no new zip.", *(f"- {line[:300]}" for line in why[:LISTED])]
    return "\n".join([*lines, f"What was in {root} is as it was.", f"Cost: {cost}"])
