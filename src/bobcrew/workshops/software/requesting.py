"""From a request in a conversation to its questions and its plan: where the work belongs, and what a change changes."""

from pathlib import Path

from bobcrew.runtime.home import Home
from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.records import Result
from bobcrew.runtime.received.kinds import Received
from bobcrew.workshops import interviews
from bobcrew.workshops.protocol import Declined, Plan, Question, Request
from bobcrew.workshops.software import bases, planning, proposing, repository, visiting, whereabouts
from bobcrew.workshops.software.plan import Site, Sprint
from bobcrew.workshops.software.roaming import departing, homecoming
from bobcrew.workshops.software.sprint import opening
from bobcrew.workshops.software.website import asking, folders
from bobcrew.workshops.software.website import planning as website
from bobcrew.workshops.software.workshop import SOFTWARE

_DETAIL = "detail"


def questions(home: Home, request: Request, specialists: tuple[str, ...]) -> list[Question]:
    if request.guest and not starts_a_website(home, request):
        return []
    if site := _website(home, request):
        if not site.new:
            return []
        return interviews.questions(home, request, making=asking.MAKING, standard=asking.STANDARD)
    place = whereabouts.locate(request, _known(home))
    if isinstance(place, Question):
        return [place]
    if request.answers_to(_DETAIL):
        return []
    team = interviews.askers(request, specialists)
    introduced = interviews.introduced(home, team)
    proposed = proposing.questions_about(home, _site(home, place), _in_words(request), introduced, request.files)
    asked = [Question(key=_DETAIL, text=item.question, default=item.default, bot=item.bot) for item in proposed]
    return interviews.shared(asked, team)


def propose(home: Home, request: Request, previous: Plan | None, change: str | None) -> Plan:
    current = repository.around(request.folder) if request.folder else None
    here, before = current.root if current else None, Sprint.model_validate(previous.body) if previous else None
    if request.guest and not (before.site.website if before else starts_a_website(home, request)):
        return visiting.plan(home, request, before, change, _known(home))
    if before and change and before.site.website:
        if here in (None, before.site.root) or asking.WEBSITE.search(change) or not SOFTWARE.search(change):
            return departing.plan_of(home, website.revised(home, before, request, change))
    elif before and change and here in (None, before.site.root, before.asked_in):
        return departing.plan_of(home, _revised(home, before, request.delivered, change, request.files))
    # Said in an unrelated repository, a change is a request of its own, for that repository.
    request = Request(text=change, folder=request.folder, files=request.new_files(previous)) if change else request
    if site := _website(home, request):
        return departing.plan_of(home, website.first(home, site, request))
    place = whereabouts.locate(request, _known(home))
    if isinstance(place, Question):
        raise Declined("I do not know which repository this is for.")
    sprint = planning.from_goal(home, _site(home, place), _in_words(request), files=request.files)
    aside = (f"This is a new request. The one for {before.site.root} is set aside",) if before else ()
    return departing.plan_of(
        home, sprint.model_copy(update={"asked_in": here, "later": True, "constraints": (*sprint.constraints, *aside)})
    )


def starts_a_website(home: Home, request: Request) -> bool:
    if not asking.wants_a_website(request.text):
        return False
    if current := request.folder and repository.around(request.folder):
        return folders.is_website(current.root) and asking.wants_another(request.text)
    return not request.answers_to(whereabouts.WHERE) and not whereabouts.named_in(request.text, _known(home))


def _website(home: Home, request: Request) -> Site | None:
    """The site, if the request is for a new website or about one that Bob made."""
    if request.delivered and request.delivered.facts.get("website"):
        website.require_present(root := Path(request.delivered.facts["repository"]))
        return website.site_at(home, root)
    if starts_a_website(home, request):
        return website.site_at(home, website.new_folder(home, request))
    place = whereabouts.locate(request, _known(home))
    return website.site_at(home, place) if isinstance(place, Path) and folders.is_website(place) else None


def _site(home: Home, root: Path) -> Site:
    site = planning.site_of(home, root)
    if not site.new:
        homecoming.collect(home, repository.Repository(root))
        with home.store.read() as session:
            records.refuse_if_taken(session, repository.Repository(root).key_in(session))
        opening.preflight(home, site)
    return site


def _revised(home: Home, before: Sprint, delivered: Result | None, change: str, files: tuple[Received, ...]) -> Sprint:
    site = _site(home, whereabouts.moved_by(change, before.site.root, _known(home)))
    ended = delivered.facts if delivered and delivered.facts.get("repository") == str(site.root) else {}
    told = []
    if ended:
        tasks = "\n".join(f"- {t['title']}: {t['status']}. {t['reason'] or ''}".strip() for t in ended["tasks"])
        told.append(f"A sprint has ended, and its done tasks are in the repository. Plan only what remains:\n{tasks}")
        # A change builds on that sprint's branch, with any commits that the user has added to it.
        site = bases.following(home, site, ended["branch"] or before.site.base_name)
    if before.follows == ended.get("id"):
        tasks = "\n".join(f"- {task.title}: {task.details}" for task in before.tasks)
        told.append(f"Your last plan has not been started. Give all of it again, with the change made:\n{tasks}")
    words = f"{before.request}\n\nThen they asked for this change: {change}"
    sprint = planning.from_goal(
        home, site, words, earlier="\n\n".join(told), headline=change if ended else "", files=files
    )
    replaces = tuple(task["id"] for task in ended.get("tasks", ()))
    return sprint.model_copy(
        update={"asked_in": before.asked_in, "follows": ended.get("id"), "replaces": replaces, "later": True}
    )


def _known(home: Home) -> list[repository.Repository]:
    with home.store.read() as session:
        return repository.registered(session)


def _in_words(request: Request) -> str:
    answers = [a for a in request.answers if a.question.key != whereabouts.WHERE and not a.question.options]
    return "\n".join([request.text, *(f"Q: {answer.question.text}\nA: {answer.text}" for answer in answers)])
