"""Scripts a model through a website: the questions, the outline, the built-in agent's files and the journal.

Each answer waits for its own request, so they can be scripted together with others:

    model.script(*websites.whole())                      # REQUEST, then the three ANSWERS, then yes

The site is model-written.
"""

import zipfile

from support.interviews import interview, topic
from support.model_server import Call, When

REQUEST = "I need a website for my bakery"
FOLDER = "bakery-website"
TOPICS = (
    topic("social", "What is the bakery called?", personal=True),
    topic("creative", "Which colours do you like?", "cream and brown"),
    topic("coder", "What should visitors find on it?", "what you bake, and how to reach you"),
)
ANSWERS = ("Corner Crumb", "cream and brown", "our sourdough at $6, and how to reach us")

PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Corner Crumb</title><link rel="stylesheet" href="style.css">
</head>
<body>
<header><h1>Corner Crumb</h1><nav><a href="#bread">Bread</a> <a href="#contact">Contact</a></nav></header>
<main>
<section id="bread"><h2>Bread</h2><p>Sourdough, $6.00</p></section>
<section id="contact"><h2>Contact</h2><p>Call us on [to fill in: phone number]</p></section>
</main>
</body>
</html>
"""
STYLE = """body { margin: 0; font: 1.2rem/1.5 Georgia, serif; background: #fff8ec; color: #4a2c17 }
header { padding: 4rem 1rem; text-align: center; background: #4a2c17; color: #fff8ec }
a { color: inherit; margin: 0 .5rem }
main { display: grid; grid-template-columns: 1fr 1fr; gap: 1rem; max-width: 50rem; margin: auto; padding: 1rem }
@media (max-width: 450px) { main { grid-template-columns: 1fr } body { background: #ffeecc } }
"""
FILES = {"index.html": PAGE, "style.css": STYLE}

_AGENT = "This project is a static website"


def questions():
    return interview(*TOPICS)


def outline(goal="A one-page website for Corner Crumb", *parts):
    parts = parts or ("A home page with the bread and how to reach you", "A warm look in cream and brown")
    return When("Outline a website", Call({"goal": goal, "parts": list(parts)}))


def attempt(files=FILES):
    """One run of the built-in agent, which writes these files."""
    calls = [Call({"path": name, "content": text}, "write_file") for name, text in files.items()]
    return [When(_AGENT, answer) for answer in (*calls, "I wrote the pages.")]


def journal():
    return When('"learned"', Call({}))


def whole(files=FILES):
    return [questions(), outline(), *attempt(files), journal()]


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}
