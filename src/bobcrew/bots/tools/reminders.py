"""Setting, listing and cancelling reminders and schedules."""

from bobcrew.bots import reminders
from bobcrew.bots.reminding import agenda
from bobcrew.bots.reminding.agenda import REMINDER, SCHEDULE
from bobcrew.bots.scene import Rights
from bobcrew.bots.tools import guards
from bobcrew.bots.tools.kit import Kit
from bobcrew.runtime.models.tools import Tool, ToolRefused


def tools(kit: Kit) -> list[Tool]:
    home, origin = kit.scene.home, kit.scene.origin

    def add(kind: str, when: str, text: str) -> str:
        asked = guards.require_the_person(kit, f"set a {kind}", "ask for it in their next message, giving the time")
        with guards.refusing():
            added = agenda.add(home, origin, kind, text, when, asked=asked, message=kit.scene.message)
        return f"{agenda.confirmation(home, added)}\nTell the person all of this, with the exact time."

    def set_reminder(when: str, text: str) -> str:
        return add(REMINDER, when, text)

    def set_schedule(when: str, request: str) -> str:
        if kit.scene.rights is not Rights.OWNER:
            raise ToolRefused("Only an owner can set a schedule, as it spends each time. This person is a guest.")
        return add(SCHEDULE, when, request)

    def list_reminders() -> str:
        return reminders.lines(agenda.listed(home, origin)) or "There are none."

    def cancel_reminder(number: int) -> str:
        guards.require_the_person(kit, "cancel anything", f'say "cancel reminder {number}"')
        with guards.refusing():
            return reminders.cancelled(agenda.cancel(home, origin, number))

    return [
        Tool(
            name="set_reminder",
            description=f"Show the person `text` later. `when` is their local time, such as {agenda.FORMS}.",
            run=set_reminder,
        ),
        Tool(
            name="set_schedule",
            description="Have the crew answer `request` later, if the person asks for that. `when` is as for "
            "set_reminder. Word the request to stand alone, without the time: 'Summarise the gardening news'.",
            run=set_schedule,
        ),
        Tool(name="list_reminders", description="List reminders and schedules.", run=list_reminders),
        Tool(name="cancel_reminder", description="Cancel a reminder or a schedule.", run=cancel_reminder),
    ]
