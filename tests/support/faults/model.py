"""A model that answers whatever the fault run asks, however often, unless it is down."""

import json
import re

from support import writing
from support.model_server import Call, ModelServer, Refusal


class Model(ModelServer):
    def __init__(self, traps):
        super().__init__()
        self.traps, self.down, self.refused = traps, False, 0

    def next_answer(self, body):
        text = json.dumps(body)
        self.requests.clear()
        subject = (re.findall(r"\b(?:riddle|letter)-[a-z]+", json.dumps(body["messages"][-1])) or [""])[-1]
        if subject.startswith("riddle"):
            self.traps.reach("answer", subject)
            answer = f"The answer to {subject} is a river."
        elif "You lead a sprint" in text:
            answer = Call({})
        else:
            steps = (writing.outline("A letter"), writing.audit(), writing.draft(writing.EMAIL), writing.notes())
            answer = next((step.answer for step in steps if step.pattern in text), None)
            if answer == writing.EMAIL:
                self.traps.reach("draft", subject)
        self.refused += self.down
        return Refusal(503) if self.down else answer

    def handle_error(self, *_):
        """Its clients get killed."""
