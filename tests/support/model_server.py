"""A model server on loopback that answers from a script, in four providers' wire formats.

It is strict: a wrong key, an unknown path, a request that is not streamed or a call to a tool that was not offered
is refused, and a request beyond the script fails the test.
"""

import json
import re
import threading
import time
import uuid
from dataclasses import dataclass, field

from support import loopback

TOKENS_IN, TOKENS_OUT = 1000, 100


@dataclass
class Call:
    """The model calls a tool. With no name, it is the one that takes a typed answer."""

    arguments: dict
    tool: str | None = None


@dataclass
class Broken(Call):
    """A call that is sent unchecked. Its tool may not have been offered, and its `arguments` may be raw text."""


@dataclass
class Refusal:
    status: int
    headers: dict = field(default_factory=dict)
    message: str = "refused by the script"
    error: dict = field(default_factory=dict)
    """More fields of the error, such as its `type`."""


@dataclass
class Slow:
    """An answer with a pause before each of its events."""

    answer: object
    pause: float


@dataclass
class When:
    """An answer that waits for a request which matches `pattern`, for requests that come in any order."""

    pattern: str
    answer: object


def by(bot, answer):
    """An answer that waits for a request in the name of this bot."""
    return When(rf"You are [^(\\]* \(@{bot}\)", answer)


class ModelServer(loopback.Server):
    key = "dummy-key"
    request_queue_size = 64

    def __init__(self):
        super().__init__(_Handler)
        self.answers, self.requests, self.times, self.faults = [], [], [], []
        self._taking = threading.Lock()

    def next_answer(self, body):
        text = json.dumps(body, ensure_ascii=False)
        with self._taking:
            for place, answer in enumerate(self.answers):
                if not isinstance(answer, When) or re.search(answer.pattern, text):
                    del self.answers[place]
                    return answer.answer if isinstance(answer, When) else answer
        return None

    def script(self, *answers):
        self.answers.extend(answers)

    def prompt(self, number):
        return json.dumps(self.requests[number], ensure_ascii=False)

    def __exit__(self, *_):
        super().__exit__()
        assert not self.faults, self.faults
        assert not self.answers, "part of the script was never asked for"


class _Handler(loopback.Handler):
    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        wire = next((wire for ending, wire in _WIRES.items() if path.endswith(ending)), None)
        keys = {self.headers[name] for name in ("Authorization", "x-api-key", "x-goog-api-key")}
        if wire is None:
            return self._refuse(Refusal(404))
        if not keys & {server.key, f"Bearer {server.key}"}:
            return self._refuse(Refusal(401, message=f"Incorrect API key provided: {keys}"))
        server.requests.append(body)
        server.times.append(time.monotonic())
        answer, pause = server.next_answer(body), 0
        if answer is None or not (body.get("stream") or wire is _gemini):
            return self._fault(f"an unexpected request: {json.dumps(body)[-600:]}")
        if isinstance(answer, Slow):
            answer, pause = answer.answer, answer.pause
        if callable(answer):
            answer = answer(body)
        if isinstance(answer, Refusal):
            return self._refuse(answer)
        if isinstance(answer, Call) and not isinstance(answer, Broken):
            offered = offered_tools(body)
            typed = (name for name in offered if name in ("final_result", "StructuredOutput"))
            answer = Call(answer.arguments, answer.tool or next(typed, None))
            if answer.tool not in offered:
                return self._fault(f"{answer.tool} is not among the tools {offered}")
        return self._stream(wire(answer, body.get("model", "gemini")), pause)

    def _stream(self, events, pause):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        try:
            for event in events:
                time.sleep(pause)
                name = f"event: {event['type']}\n" if isinstance(event, dict) and "type" in event else ""
                self.wfile.write(f"{name}data: {event if isinstance(event, str) else json.dumps(event)}\n\n".encode())
        except ConnectionError:
            pass

    def _fault(self, message):
        self.server.faults.append(message)
        self._refuse(Refusal(400, message=message))

    def _refuse(self, refusal):
        error = {"type": "error", "message": refusal.message, **refusal.error}
        body = json.dumps({"type": "error", "error": error}).encode()
        self.send_response(refusal.status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(body), **refusal.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)


def offered_tools(request):
    tools = [tool for group in request.get("tools", []) for tool in group.get("functionDeclarations", [group])]
    return [tool.get("function", tool).get("name") for tool in tools]


def _chat_completions(answer, model):
    chunk = {"id": "chat-1", "object": "chat.completion.chunk", "created": 1_790_000_000, "model": model}
    if isinstance(answer, Call):
        raw = answer.arguments if isinstance(answer.arguments, str) else json.dumps(answer.arguments)
        function = {"name": answer.tool, "arguments": raw}
        deltas, end = (
            [{"tool_calls": [{"index": 0, "id": f"c{uuid.uuid4().hex}", "type": "function", "function": function}]}],
            "tool_calls",
        )
    else:
        deltas, end = [{"content": word} for word in answer.splitlines(keepends=True)], "stop"
    for delta in ({"role": "assistant"}, *deltas):
        yield chunk | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    yield chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": end}]}
    usage = {"prompt_tokens": TOKENS_IN, "completion_tokens": TOKENS_OUT, "total_tokens": TOKENS_IN + TOKENS_OUT}
    yield chunk | {"choices": [], "usage": usage}
    yield "[DONE]"


def _messages(answer, model):
    if isinstance(answer, Call):
        block = {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": answer.tool, "input": {}}
        delta, end = {"type": "input_json_delta", "partial_json": json.dumps(answer.arguments)}, "tool_use"
    else:
        block, delta, end = {"type": "text", "text": ""}, {"type": "text_delta", "text": answer}, "end_turn"
    message = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant", "model": model, "content": []}
    yield {"type": "message_start", "message": message | {"usage": {"input_tokens": TOKENS_IN, "output_tokens": 0}}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": end}, "usage": {"output_tokens": TOKENS_OUT}}
    yield {"type": "message_stop"}


def _responses(answer, model):
    response = {"id": "resp_1", "object": "response", "created_at": 1_790_000_000, "model": model, "output": []}
    item = {"id": "msg_1", "type": "message", "role": "assistant", "status": "in_progress", "content": []}
    place = {"item_id": "msg_1", "output_index": 0, "content_index": 0}
    done = item | {"status": "completed", "content": [{"type": "output_text", "text": answer, "annotations": []}]}
    usage = {"input_tokens": TOKENS_IN, "output_tokens": TOKENS_OUT, "total_tokens": TOKENS_IN + TOKENS_OUT}
    yield {"type": "response.created", "response": response | {"status": "in_progress"}}
    if isinstance(answer, Call):
        call = {"call_id": f"call_{uuid.uuid4().hex}", "name": answer.tool, "arguments": json.dumps(answer.arguments)}
        done = {"id": f"fc_{uuid.uuid4().hex}", "type": "function_call", "status": "completed", **call}
        yield {"type": "response.output_item.added", "output_index": 0, "item": done | {"status": "in_progress"}}
    else:
        yield {"type": "response.output_item.added", "output_index": 0, "item": item}
        yield {"type": "response.output_text.delta", "delta": answer, "logprobs": [], **place}
    yield {"type": "response.output_item.done", "output_index": 0, "item": done}
    yield {
        "type": "response.completed",
        "response": response | {"status": "completed", "output": [done], "usage": usage},
    }


def _gemini(answer, _):
    is_call = isinstance(answer, Call)
    part = {"functionCall": {"name": answer.tool, "args": answer.arguments}} if is_call else {"text": answer}
    yield {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": TOKENS_IN, "candidatesTokenCount": TOKENS_OUT},
    }


_WIRES = {
    "/v1/chat/completions": _chat_completions,
    "/v1/messages": _messages,
    "/v1/responses": _responses,
    ":streamGenerateContent": _gemini,
}
