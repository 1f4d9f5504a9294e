"""From the settings to a pydantic-ai model."""

import os

import pydantic_ai
from pydantic_ai.exceptions import UserError
from pydantic_ai.models import Model, infer_model

from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.settings import Settings

OLLAMA_URL = "http://localhost:11434/v1"

# The banner would mix with Bob's output, and looks for a newer version online.
pydantic_ai.BANNER_ENABLED = False


def connect(settings: Settings) -> Model:
    name = settings.model or ""
    if settings.base_url:
        from pydantic_ai.models.openai import OpenAIChatModel
        from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

        key = settings.api_key.get_secret_value() if settings.api_key else None
        return OpenAIChatModel(
            name, provider=OpenAICompatibleProvider("server", base_url=settings.base_url, api_key=key)
        )
    provider, _, model = name.partition(":")
    # A bare name is refused before pydantic-ai sees it: "test" there is a model that makes its answers up.
    if not model:
        raise BadInput(
            f"The model '{name}' names no provider. Set BOB_MODEL to PROVIDER:MODEL, such as "
            "anthropic:claude-sonnet-5-5 or ollama:qwen3, or set BOB_BASE_URL to the server that has it."
        )
    if provider == "ollama" and not os.environ.get("OLLAMA_BASE_URL"):
        from pydantic_ai.models.ollama import OllamaModel
        from pydantic_ai.providers.ollama import OllamaProvider

        return OllamaModel(model, provider=OllamaProvider(base_url=OLLAMA_URL))
    try:
        return infer_model(name)
    except (UserError, ValueError, ImportError) as error:
        reason = str(error).splitlines()[0].split(" or pass it via")[0].rstrip(".")
        raise BadInput(f"Cannot use the model '{name}': {reason}. Put that right, or change BOB_MODEL.") from error
