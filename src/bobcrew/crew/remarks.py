"""Things that people say about the work, rather than ask of it. Pure.

Each needs the whole message, so that a request that merely holds the same words is left to be a request.
"""

import re
import unicodedata
from dataclasses import dataclass

from bobcrew.crew.phrases import asks, made_of, words_of
from bobcrew.runtime import numerals


@dataclass(frozen=True, kw_only=True)
class Raise:
    """With neither amount, the cap is granted once more."""

    to: float | None = None
    by: float | None = None
    daily: bool = False
    """Whether it names the daily cap."""


_OPENING = r"hi|hey|hello|ok|okay|alright|all right|right|yes|yeah|yep|sure|fine|good morning|anyway|um+|im back"
_ASKING = r"(?:can|could|would|will|shall) (?:you|we)|(?:i want|id like|i would like)(?: you)? to"
_NAME_WORD = r"(?!(?:and|but|with|without|to|for|of|in|on|not|so|if)\b)\w+"
_WORK = r"(?:the|my|our|that|this) (?:work|job|project|build|sprint|task|request)"
_THING = rf"(?:the|my|our|that)(?: {_NAME_WORD}){{1,3}}"
_MADE = (
    rf"(?:{_WORK}|(?:the|my|our)(?: {_NAME_WORD}){{0,2}} "
    r"(?:project|site|website|app|book|cookbook|document|draft|report|essay|letter|email|plan|castle))"
)
_PROGRESS = (
    rf"how(?:s| is| are) (?:it|that|things|everything|{_MADE}) (?:going|coming|progressing|looking|doing)|"
    rf"how(?:s| is| are) (?:it|that|things|everything|you|we|{_THING}) (?:coming (?:along|on)|getting on)|"
    rf"how(?:s| is) {_WORK}|how goes (?:it|{_WORK})|how are we doing|hows (?:the )?progress|"
    rf"(?:are (?:you|we)(?: guys| all)?|you|is (?:it|that|{_MADE})) (?:nearly |almost )?(?:done|finished)(?: yet)?|"
    rf"is (?:it|{_MADE}) (?:nearly |almost )?ready(?: yet)?|is {_THING} (?:done|finished|ready) yet|"
    r"(?:done|finished|ready) yet|are we (?:nearly )?there yet|(?:have|did) you finish(?:ed)?(?: it)?(?: yet)?|"
    r"(?:(?:whats|what is|(?:give|show|tell)(?: me)?|check|(?:can|could) i (?:get|have)) )?(?:the |an? |your |any )?"
    r"(?:current |quick |project |job )?(?:status|progress|eta)(?: update| report| check)?"
    rf"(?: (?:of|on|with|for) (?:it|that|{_MADE}))?(?: so far| yet)?|"
    rf"(?:any|give me an|(?:can|could) i (?:get|have) an) updates?(?: on (?:it|that|{_MADE}))?(?: yet)?|"
    r"any news(?: yet)?|update me|how far(?: along)? (?:are (?:you|we)|is it|have you got(?:ten)?)|"
    r"how (?:much longer|long)(?: (?:will|does) (?:it|this|that) take| to go| left)?|how much (?:time )?is left|"
    rf"(?:when will|how long (?:until|till|before)) (?:it|its|you|youre|{_MADE})(?: be| is| are)? "
    r"(?:done|ready|finished)|whats taking so long|what(?:s| is) left(?: to do)?|"
    r"(?:(?:are you|is it) )?still (?:working|running|going|busy)(?: on it)?|(?:are you|is it) stuck|"
    r"where (?:are we|do (?:we|things) stand)(?: at| with (?:it|that))?|what are you working on|"
    r"what have you (?:done|got) so far|(?:tell me|let me know) (?:how its going|where we are|how far you are)"
)
_LEFT_OFF = r"(?:from )?where (?:we|you|i) (?:left off|stopped|were)"
_RESUME = (
    rf"(?:continue|resume|unpause|carry on|keep going|keep working|go on)(?: {_LEFT_OFF})?|"
    rf"(?:continue|resume|unpause) (?:it|that|work|working|building|writing|{_MADE})|"
    rf"(?:continue|resume|carry on|keep going|go on|keep)(?: working| work)? (?:with|on) (?:it|that|{_MADE})|"
    rf"pick (?:it |this |that |things )?(?:back )?up (?:again|{_LEFT_OFF})|pick (?:it|this|that|things) back up|"
    rf"pick {_THING} (?:back up(?: again)?|up again)|pick up {_THING} again|"
    rf"(?:(?:get|go|come) )?back to (?:it|work|{_MADE}|{_LEFT_OFF}|what we were doing)|"
    r"(?:remind me )?where (?:were we|we were|was i|did we (?:leave off|stop|get to))|"
    r"what were we (?:doing|working on)|finish what (?:you|we) (?:started|were doing)"
)

_AMOUNT = re.compile(
    r"(?P<sign>\$ ?)?(?<![\w.,-])(?P<number>(?:\d{1,3}(?:,\d{3}){1,2}|\d{1,9})(?:\.\d{1,2})?|\.\d{1,2}|"
    rf"(?:a|one) hundred|(?:{'|'.join(numerals.TENS)})[ -](?:{'|'.join(numerals.ONES)})\b|"
    rf"(?:{'|'.join(numerals.VALUES)})\b|(?:a|(?<=another ))(?= ?(?:dollar|buck)\b))"
    r"(?P<more> more| extra)?(?P<unit> ?(?:\$|(?:dollars?|bucks?|usd|cents?)\b))?"
)
# `_amounts` puts these in an amount's place. They are capitals, which no typed word is once its case is folded.
_MONEY, _NUMBER = "MONEY", "NUMBER"
_SUM = f"(?:{_MONEY}|{_NUMBER})"
_CAP = (
    r"(?:(?:the|my|our|your|its|this) )?(?:(?:daily|days|todays|jobs?|projects?|sprints?) )?"
    r"(?:(?:spend|spending|cost|budget) )?(?:cap|limit|budget|allowance)"
)
_UP = r"(?:raise|increase|up|bump|lift|extend|boost|top up|bump up)"
_TO = (
    rf"(?:{_UP}|set|change|put) (?:{_CAP}(?: up)? (?:to|at) {_SUM}|it(?: up)? to {_MONEY})|"
    rf"(?:raise|increase) to {_MONEY}|make (?:{_CAP} {_SUM}|it {_MONEY})|(?:spend |go )?up to {_MONEY}|{_MONEY}"
)
_BY = (
    rf"{_UP} (?:{_CAP}(?: up)? by (?:another )?{_SUM}|it(?: up)? by (?:another )?{_MONEY})|"
    rf"(?:add|put) (?:another |an extra )?{_SUM}(?: more)? (?:to|on) {_CAP}|add {_MONEY}|"
    rf"(?:(?:add|spend|use|take|have|allow|heres|give it) )?(?:(?:another|an extra) {_MONEY}|{_MONEY} more)"
)
_ONCE_MORE = rf"{_UP} {_CAP}(?: again| a bit| a little)?|(?:bump|top) {_CAP} up|add (?:some )?more(?: money)? to {_CAP}"
_AROUND_A_RAISE = rf"{_OPENING}|go ahead|go on|continue|carry on|keep going|finish(?: it)?|(?:for )?today|a day|per day"
_DAILY = re.compile(r"\b(?:daily|days?|todays?)\b")


def asks_progress(text: str) -> bool:
    return made_of(words_of(text), _PROGRESS, also=f"{_OPENING}|{_ASKING}")


def asks_to_resume(text: str) -> bool:
    """As "continue", "where were we?" and "pick the recipe book up again" do."""
    return made_of(words_of(text), _RESUME, also=f"{_OPENING}|{_ASKING}")


def raises_cap(text: str) -> Raise | None:
    """A bare amount is read as the new cap, so ask only where a cap has just stopped something."""
    words, amounts = _amounts(text)
    if asks(text) or len(amounts) > 1 or 0 in amounts or "-$" in text:
        return None
    daily = _DAILY.search(words) is not None
    if not amounts:
        return Raise(daily=daily) if made_of(words, _ONCE_MORE, also=_AROUND_A_RAISE) else None
    if made_of(words, _BY, also=_AROUND_A_RAISE):
        return Raise(by=amounts[0], daily=daily)
    if made_of(words, _TO, also=_AROUND_A_RAISE):
        return Raise(to=amounts[0], daily=daily)
    return None


def _amounts(text: str) -> tuple[str, list[float]]:
    """The words of `text` with a mark in place of each amount, and the amounts in dollars."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    pieces, amounts, end = [], [], 0
    for found in _AMOUNT.finditer(text):
        mark = _MONEY if found["sign"] or found["unit"] else _NUMBER
        pieces += [words_of(text[end : found.start()]), mark, "more" if found["more"] else ""]
        amounts.append(_value(found["number"]) / (100 if "cent" in (found["unit"] or "") else 1))
        end = found.end()
    return " ".join(filter(None, [*pieces, words_of(text[end:])])), amounts


def _value(number: str) -> float:
    if number[-1:].isdecimal():
        return float(number.replace(",", ""))
    if "hundred" in number:
        return 100
    return sum(numerals.VALUES.get(word, 1) for word in re.split("[ -]", number))
