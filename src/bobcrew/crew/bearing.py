"""How a message bears on an open flow: it turns away from it, is said beside it, or else answers it."""

from collections.abc import Mapping

from bobcrew.bots import needs
from bobcrew.crew import exploring, finding, hearing, intent, projects, replies
from bobcrew.crew.classifying import intents, verdicts
from bobcrew.crew.flow import Flow, Kind, Phase
from bobcrew.crew.mentions import Mentions
from bobcrew.crew.replies import Meaning
from bobcrew.crew.sitting import Sitting
from bobcrew.runtime.outbox import LEADER
from bobcrew.workshops.protocol import Fit

MIN_TOPIC_WORDS = 4
"""A shorter question, such as "maybe blue?", is a doubtful answer."""


def turns_away(sitting: Sitting, flow: Flow, text: str) -> bool:
    """Whether the message is about something else, and the open flow is to be left for it."""
    awake = flow.awake()
    if awake.kind is Kind.EXPLORE and awake.phase is Phase.REVIEW and exploring.as_build(flow, text):
        return False
    if _is_new_work(sitting, flow, text) or _changes_another(sitting, flow, text):
        return True
    if flow.phase is Phase.EXECUTION or _is_a_verdict(text):
        return False
    if awake.is_bobs_move and awake.kind in (Kind.QUICK, Kind.UNDECIDED):
        return not replies.means_again(text)
    if awake.kind is Kind.UNDECIDED and not hearing.option_in(awake.queue[0].options, text):
        return len(text.split()) >= MIN_TOPIC_WORDS and not _leaves_it_to_bob(text)
    if flow.resting is Phase.REVIEW:
        return not (finding.is_bare_change(text) or intent.reopens(text) or replies.means_again(text))
    if needs.is_greeting(text):
        return bool(flow.resting)
    if not flow.lasts and intent.inquires(text):
        return bool(flow.resting) or not intent.is_about_the_work(text)
    # Taken for an answer, a new question with --yes would approve work that it was never about.
    return bool(flow.resting or flow.phase is Phase.REVIEW or sitting.message.yes) and _opens_a_topic(sitting, text)


def _opens_a_topic(sitting: Sitting, text: str) -> bool:
    """Whether it is a question that has nothing to do with the work."""
    if intent.is_about_the_work(text) or finding.is_bare_change(text) or len(text.split()) < MIN_TOPIC_WORDS:
        return False
    if intent.inquires(text):
        return True
    if not text.endswith("?") or intent.suggests(text):
        return False
    guess = intents.guess(sitting.home, text)
    return guess.sure and guess.label in ("advice", "research", "explore")


def is_beside(sitting: Sitting, flow: Flow, text: str, whom: Mentions) -> bool:
    """Whether the message is for the bots to answer, while the flow waits as it is."""
    if sitting.message.files and flow.phase is Phase.APPROVAL:
        return False
    if whom and not text:
        return True
    talks = intent.inquires(text) or (needs.is_greeting(text) and not _is_a_verdict(text))
    if not whom:
        if not sitting.home.settings.has_model:
            return False
        return not (flow.queue and _could_answer(text)) if talks else _wonders(sitting, flow, text)
    if talks or _is_a_verdict(text):
        return talks
    if flow.queue:
        asked = set(whom.bots) & {flow.queue[0].bot, LEADER}
        return not (asked or _leaves_it_to_bob(text)) and intent.calls_for_a_reply(text)
    if finding.is_bare_change(text) or intent.reopens(text) or LEADER in whom.bots or _hedged_yes(text):
        return False
    return flow.phase is not Phase.APPROVAL or intent.calls_for_a_reply(text) or _is_unclear(sitting, flow, text)


def _wonders(sitting: Sitting, flow: Flow, text: str) -> bool:
    """Whether it is a question, such as "will it have pictures?", that neither changes nor settles the work."""
    if flow.phase not in (Phase.APPROVAL, Phase.EXECUTION, Phase.REVIEW) or not hearing.is_a_question(text):
        return False
    if flow.kind is Kind.EXPLORE and exploring.as_build(flow, text):
        return False
    return _is_unclear(sitting, flow, text) or (flow.phase is Phase.EXECUTION and _opens_a_topic(sitting, text))


def _is_unclear(sitting: Sitting, flow: Flow, text: str) -> bool:
    return verdicts.read(sitting.home, text, request=flow.request.text).meaning is Meaning.UNCLEAR


def _changes_another(sitting: Sitting, flow: Flow, text: str) -> bool:
    """Whether it asks for a change to another delivered project, by name, when this one has had its say."""
    if not (flow.resting or flow.phase is Phase.REVIEW) or not finding.asks_for_change(text):
        return False
    if flow.awake().phase is not Phase.REVIEW and not intent.stands_alone(text):
        return False
    others = [one.flow for one in projects.known(sitting) if one.flow.request.delivered]
    others = [one for one in others if one.request != flow.request and one.phase is not Phase.EXECUTION]
    return bool(finding.to_be_changed(text, [flow, *others]))


def _is_new_work(sitting: Sitting, flow: Flow, text: str) -> bool:
    if not intent.stands_alone(text) or not projects.can_leave(sitting, flow):
        return False
    if text == flow.request.text and (flow.awake().is_bobs_move or flow.phase is Phase.EXECUTION):
        return False
    fits = sitting.fits(text)
    if flow.kind is Kind.QUICK and (flow.resting or flow.intent != "task") and _outgrows(text, fits):
        return True
    if flow.workshop is None and flow.queue and not intent.is_fresh(text) and not sitting.message.yes:
        return False
    if getattr(sitting.workshops.get(flow.workshop or ""), "separate_pieces", False) and intent.starts_a_piece(text):
        own = fits[str(flow.workshop)] >= Fit.CLEAR and not finding.points_into(text, flow)
        if own and (flow.resting or not flow.queue):
            return True
    return intent.is_new_request(text, fits, flow, yes=sitting.message.yes or bool(flow.resting))


def _outgrows(text: str, fits: Mapping[str, Fit]) -> bool:
    """Whether it asks for a thing to be made. A bare "a website" could be what a quick question was after."""
    clear = max(fits.values(), default=Fit.NONE) >= Fit.CLEAR
    return intent.starts_a_piece(text) or (clear and not text.casefold().startswith(("a ", "an ")))


def _is_a_verdict(text: str) -> bool:
    return replies.read_reply(text) in (Meaning.APPROVE, Meaning.REJECT) or replies.thanks(text)


def _leaves_it_to_bob(text: str) -> bool:
    return replies.defers(text) or replies.hurries(text)


def _could_answer(text: str) -> bool:
    """To "when do you shop?", "mornings" greets nobody."""
    return not intent.inquires(text) and not text.casefold().startswith(("hi", "he", "how"))


def _hedged_yes(text: str) -> bool:
    return replies.read_reply(text.split(",")[0]) in (Meaning.APPROVE, Meaning.REJECT)
