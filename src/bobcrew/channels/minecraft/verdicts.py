"""What a yes, a no, a move or a rotation does. A yes counts only for what the player had already been told."""

from sqlalchemy.orm import Session

from bobcrew.channels.minecraft import answers, builds, commands, pending, wording
from bobcrew.channels.minecraft.answers import Adjustment, Answer, Verdict
from bobcrew.channels.minecraft.chat import Chat
from bobcrew.channels.minecraft.pending import Question
from bobcrew.channels.minecraft.players import Offer, Player, Task
from bobcrew.runtime.inbox import OWNER, Message
from bobcrew.runtime.outbox import OutboxRow

MAX_ADJUSTMENTS = 20
"""That wait to be worked out at once."""
OVERWRITE = "overwrite"
"""A yes that can be meant only for a job's question, and not for an offer."""
UNSEEN = "You said that before I had told you, so nothing has started. Say it again if you agree."
LAPSED = "That offer has lapsed, and nothing was built. Ask again with !build."


def is_awaited(session: Session, player: Player, text: str) -> bool:
    """Whether a line that is no command answers something."""
    questions = pending.questions(session, player)
    if _named(questions, text):
        return True
    return answers.read(text) is not None and bool(questions or player.standing(session).open_offer)


def hear(chat: Chat, session: Session, player: Player, message: Message, answer: Answer | None) -> str:
    standing, questions = player.standing(session), pending.questions(session, player)
    offer, named = standing.open_offer, _named(questions, message.text)
    if offer and not standing.task and pending.has_lapsed(session.get_one(OutboxRow, offer.told)):
        player.keep(session, offer=None)
        if not questions:
            return "" if answer is Verdict.NO else LAPSED
        offer = None
    if isinstance(answer, tuple):
        return _adjust(session, player, message, answer, offer, questions)
    if named:
        return _settle(named, message)
    fresh = [question for question in questions if not pending.has_lapsed(question.told)]
    if answer is Verdict.YES and len(fresh) + bool(offer) > 1:
        return f'I have asked you two things. First, about what is in the way: say "{OVERWRITE}" or "no".'
    if question := next(iter(fresh if offer else questions), None):
        return _settle(question, message) if answer is Verdict.YES else _decline(question)
    if offer is None:
        return _nothing_waits(message)
    if answer is Verdict.NO:
        player.keep(session, offer=None, task=None)
        return "Dropped. Nothing was built."
    if standing.task:
        return "I am still working out the new site. Say yes once I have told you."
    if not _had_seen(message, offer.told):
        return UNSEEN
    job, reply = builds.start(chat, session, player, offer.plan, f"offer {offer.told}")
    player.keep(session, offer=offer.model_copy(update={"job": job}))
    return reply


def _adjust(
    session: Session,
    player: Player,
    message: Message,
    adjustments: tuple[Adjustment, ...],
    offer: Offer | None,
    questions: list[Question],
) -> str:
    standing = player.standing(session)
    accepted = standing.offer if offer is None else None
    asking = [question for question in questions if accepted and question.job.id == accepted.job]
    if offer is None and not asking:
        return _nothing_waits(message)
    # Told that something is in the way, a player may well move the build instead of answering.
    for question in asking:
        builds.end(question.job)
    adjustments = (*(standing.task.adjustments if standing.task else ()), *adjustments)
    if len(adjustments) > MAX_ADJUSTMENTS:
        return "That is too many moves at once. Wait for the new site."
    player.keep(session, task=Task(player=player.name, message=message.id, adjustments=adjustments))
    return ""


def _settle(question: Question, message: Message) -> str:
    decision = question.decision
    if question.final and message.role != OWNER:
        return wording.OWNER_ONLY
    if pending.has_lapsed(question.told):
        return decision.prompt
    if not _had_seen(message, question.told.id):
        return UNSEEN
    decision.settle(Verdict.YES, f"{message.sender} answered in the game's chat.")
    return "Going ahead."


def _decline(question: Question) -> str:
    """The job itself tells that it has ended."""
    builds.end(question.job)
    return ""


def _named(questions: list[Question], text: str) -> Question | None:
    return questions[0] if questions and answers.plain(text) == OVERWRITE else None


def _had_seen(message: Message, told: int) -> bool:
    return str(told) in (message.seen_plan or "").split()


def _nothing_waits(message: Message) -> str:
    return "I have no offer for you now. Ask with: !build a small cottage" * commands.is_command(message.text)
