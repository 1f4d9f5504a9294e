"""One typed answer from a model: streamed, metered, and retried where waiting can help."""

import asyncio
import logging
import random
import threading
from collections.abc import AsyncGenerator, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from pydantic_ai import RunContext
from pydantic_ai import exceptions as failure
from pydantic_ai.messages import (
    ModelMessage,
    ModelResponse,
)
from pydantic_ai.models import Model, ModelRequestParameters, StreamedResponse
from pydantic_ai.models.wrapper import WrapperModel
from pydantic_ai.settings import ModelSettings

from bobcrew.runtime.errors import BobError, UnusableAnswer
from bobcrew.runtime.models import running
from bobcrew.runtime.models.providers import connect, own_client
from bobcrew.runtime.models.question import Question
from bobcrew.runtime.models.talk import Enough, Talk
from bobcrew.runtime.secrets import redact
from bobcrew.runtime.settings import Settings
from bobcrew.runtime.spend import Usage

T = TypeVar("T")

RETRIES = 3
FIRST_WAIT_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 120.0
"""Bob gives up at once on a server that asks for a longer wait."""
CHECK_SECONDS = 0.1
ANSWER_SECONDS = 900.0
"""The whole of one answer, so that a server that only sends keep-alives cannot hold Bob for ever."""

_PASSING = (
    failure.ModelRateLimitError,
    failure.ModelUnavailableError,
    failure.ModelServerError,
    failure.ModelConnectionError,
)
_SILENT = (failure.ModelTimeoutError, failure.ModelRequestTimeout)
_SETTING_UP = threading.Lock()
"""A provider's modules import each other, which fails if two threads load them at once."""

log = logging.getLogger(__name__)


class ModelFailed(BobError):
    """The model gave no answer."""


def answer(settings: Settings, question: Question, output_type: type[T], meter: Callable[[Usage], None]) -> T:
    limits = ModelSettings(
        timeout=settings.model_timeout, request_timeout=ANSWER_SECONDS, max_retries=0, max_tokens=question.max_tokens
    )
    talk, retried = Talk(question, typed=output_type is not str), 0
    while True:
        with _SETTING_UP:
            client = own_client(settings)
            model, before = Metered(connect(settings, client), settings, meter), talk.rounds
        try:
            return asyncio.run(_checked(running.run(model, limits, talk, output_type, client), question.check))
        except Enough:
            talk.put_tools_away()
        except failure.AgentRunError as error:
            if talk.shrink() if is_too_long(error) else talk.do_without_tools(error):
                continue
            retried = 0 if talk.rounds > before else retried
            wait = wait_before_retry(error, retried)
            if wait is None:
                raise explain(error, settings, model.base_url) from error
            log.info("%s did not answer. Trying again in %.1f s.", settings.model, wait)
            asyncio.run(_checked(asyncio.sleep(wait), question.check))
            retried += 1


def prepare(settings: Settings) -> None:
    """Load the provider's modules ahead of the first question. It sends nothing."""
    with _SETTING_UP:
        connect(settings, own_client(settings))


def is_too_long(error: Exception) -> bool:
    # pydantic-ai does not know llama.cpp's name for this.
    return isinstance(error, failure.ModelContextWindowExceededError) or "exceed_context_size_error" in str(error)


def wait_before_retry(error: Exception, retried: int) -> float | None:
    """Seconds to wait, or None where another try cannot help."""
    if retried >= RETRIES or not isinstance(error, _PASSING):
        return None
    if isinstance(error, (*_SILENT, failure.ModelQuotaExceededError)):
        return None
    if error.retry_after is None:
        return FIRST_WAIT_SECONDS * 2.0**retried * random.uniform(1, 1.25)
    return error.retry_after if error.retry_after <= LONGEST_WAIT_SECONDS else None


async def _checked(work: Coroutine[Any, Any, T], check: Callable[[], None]) -> T:
    """The outcome of `work`, which is cancelled as soon as `check` raises, even while the server is silent."""
    task = asyncio.ensure_future(work)
    try:
        while not (await asyncio.wait([task], timeout=CHECK_SECONDS))[0]:
            check()
        return task.result()
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)


class Metered(WrapperModel):
    """Enters each request in the ledger as it ends, whatever becomes of its answer."""

    def __init__(self, model: Model, chosen: Settings, meter: Callable[[Usage], None]) -> None:
        super().__init__(model)
        self._chosen, self._meter = chosen, meter

    @asynccontextmanager
    async def request_stream(
        self,
        messages: list[ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
        run_context: RunContext[Any] | None = None,
    ) -> AsyncGenerator[StreamedResponse]:
        async with super().request_stream(messages, model_settings, model_request_parameters, run_context) as stream:
            try:
                yield stream
            finally:
                self._meter(_usage(stream.get(), str(self._chosen.model)))


def _usage(response: ModelResponse, source: str) -> Usage:
    used = response.usage
    try:
        cost = float(response.cost().total_price if used.cost is None else used.cost) if used.total_tokens else None
    except (LookupError, ValueError):
        cost = None
    return Usage(source=source, input_tokens=used.input_tokens, output_tokens=used.output_tokens, cost_usd=cost)


def explain(error: failure.AgentRunError, settings: Settings, address: str | None) -> BobError:
    model, server = f"The model {settings.model}", f"The model server at {address}"
    # The server's words can quote the key that it was sent.
    words = " ".join(str(getattr(error, "body", None) or error.message).split())
    said = redact(words, settings.api_key.get_secret_value() if settings.api_key else "")[:200]
    if isinstance(error, _SILENT):
        limit = ANSWER_SECONDS if isinstance(error, failure.ModelRequestTimeout) else settings.model_timeout
        return ModelFailed(f"{server} timed out after {limit:g} s. Try again, or raise BOB_MODEL_TIMEOUT.")
    if isinstance(error, failure.ModelConnectionError):
        return ModelFailed(f"{server} cannot be reached. Check that it is running and that the address is right.")
    if isinstance(error, failure.ModelAuthenticationError):
        key = "BOB_API_KEY" if settings.base_url else f"your {str(settings.model).partition(':')[0]} API key"
        return ModelFailed(f"{server} rejected the key. Check {key}.")
    if isinstance(error, failure.ModelQuotaExceededError):
        return ModelFailed(f"{server} says that the account's credit or quota is used up. Top it up, then try again.")
    if isinstance(error, failure.ModelRateLimitError):
        when = f"in {error.retry_after:.0f} s" if error.retry_after else "later"
        return ModelFailed(f"{server} is limiting the rate of requests. Try again {when}.")
    if is_too_long(error):
        return ModelFailed(f"{model} has too small a context for this request. Shorten it, or use a larger model.")
    if isinstance(error, failure.ModelHTTPError):
        advice = "Try again later" if error.status_code >= 500 else "Check BOB_MODEL and the server's address"
        return ModelFailed(f"{server} answered HTTP {error.status_code} ({said}). {advice}.")
    if isinstance(error, failure.ModelInvalidResponseError | failure.ModelEmptyResponseError):
        return ModelFailed(f"{server} sent nothing that is a model's answer. Check the address, or try again.")
    if isinstance(error, failure.UnexpectedModelBehavior):
        return UnusableAnswer(
            f"{model} gave no usable answer. It may be too weak for this: try again, or a larger one."
        )
    return ModelFailed(f"{model} failed: {said}. Try again.")
