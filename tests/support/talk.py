"""Scripted answers for the crew's own calls, all model-written, and a way to let time pass."""

from support.model_server import Call, When
from support.stores import sql

OPTIONS = (
    {"name": "Seedling stall", "summary": "Sell young plants.", "upside": "Cheap", "first_piece": "a business plan"},
    {"name": "Garden portraits", "summary": "Photograph gardens.", "downside": "Seasonal", "first_piece": "a flyer"},
)


def clarify(*questions):
    return When("decide whether you must ask", Call({"questions": list(questions)}))


def simple(*questions):
    return When("Decide how the crew takes on", Call({"size": "simple", "questions": list(questions)}))


def project(workshop="writing", title="", specialists=()):
    decided = {"size": "project", "workshop": workshop, "title": title, "specialists": list(specialists)}
    return When("Decide how the crew takes on", Call(decided))


def comparison(*options):
    return When("weighing the idea", Call({"options": list(options or OPTIONS), "advice": "Start with the stall."}))


def speakers(ran):
    return [reply["bot"] for reply in ran["replies"] if reply["bot"] != "system"]


def wait(bob, minutes):
    """Make every flow as old as if so many minutes had passed."""
    for table, column in (("rooms", "updated"), ("shelved_flows", "updated"), ("jobs", "finished")):
        sql(bob.home, f"UPDATE {table} SET {column} = {column} - :seconds", seconds=60 * minutes)
