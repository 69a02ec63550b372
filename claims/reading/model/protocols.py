"""One question and its whole reply, in each maker's protocol. An SDK is slow to import, so only the one in use is."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from claims.reading.model.endpoint import Endpoint
from claims.reading.model.facts import INSTRUCTIONS, SCHEMA
from claims.reading.model.wire import Unusable, client_options, failure_of, unreachable
from hyperstruck.errors import Outage

# A model's thinking counts against this too.
MOST_TOKENS = 8192
# Ollama knows only the first name for the limit. OpenAI's reasoning models take only the second, and no temperature.
# vLLM refuses any limit that its context window has no room for.
_DIALECTS: list[dict[str, Any]] = [
    {"max_tokens": MOST_TOKENS, "temperature": 0},
    {"max_completion_tokens": MOST_TOKENS},
    {},
]
_BLAMES_DIALECT = re.compile(r"max_(?:completion_)?tokens|temperature|in the completion|output tokens")
_UNFINISHED = "refused, or did not finish its reply"


class OpenAIChat:
    def __init__(self, endpoint: Endpoint) -> None:
        import openai

        self._sdk, self._model = openai, endpoint.model
        self.client = openai.OpenAI(**client_options(openai, endpoint))
        self._dialect = 0 if endpoint.url else 1

    def ask(self, question: str) -> str:
        with _in_our_words(self._sdk):
            choice = self._complete(question, self._dialect).choices[0]
            if choice.finish_reason != "stop" or choice.message.refusal:
                raise Unusable(_UNFINISHED)
            return str(choice.message.content)

    def _complete(self, question: str, dialect: int) -> Any:
        try:
            completion = self.client.chat.completions.create(
                model=self._model,
                messages=[{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": question}],
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "facts", "strict": True, "schema": SCHEMA},
                },
                **_DIALECTS[dialect],
            )
        except (self._sdk.BadRequestError, self._sdk.UnprocessableEntityError) as error:
            if not _DIALECTS[dialect] or not _BLAMES_DIALECT.search(error.message):
                raise
            return self._complete(question, dialect + 1)
        self._dialect = dialect
        return completion


class AnthropicChat:
    def __init__(self, endpoint: Endpoint) -> None:
        import anthropic

        self._sdk, self._model = anthropic, endpoint.model
        self.client = anthropic.Anthropic(open_telemetry=False, **client_options(anthropic, endpoint))

    def ask(self, question: str) -> str:
        with _in_our_words(self._sdk):
            message = self.client.messages.create(
                model=self._model,
                max_tokens=MOST_TOKENS,
                system=INSTRUCTIONS,
                messages=[{"role": "user", "content": question}],
                output_config={"format": {"type": "json_schema", "schema": SCHEMA}},
            )
            text = "".join(block.text for block in message.content if block.type == "text")
            if message.stop_reason != "end_turn":
                raise Unusable(_UNFINISHED)
            return text


Chat = OpenAIChat | AnthropicChat


@contextmanager
def chat_with(endpoint: Endpoint) -> Iterator[Chat]:
    chat = OpenAIChat(endpoint) if endpoint.protocol == "openai" else AnthropicChat(endpoint)
    with chat.client:
        yield chat


@contextmanager
def _in_our_words(sdk: Any) -> Iterator[None]:
    try:
        yield
    except sdk.APIStatusError as error:
        raise failure_of(error.status_code) from None
    except sdk.APIConnectionError as error:
        raise unreachable(is_timeout=isinstance(error, sdk.APITimeoutError)) from None
    except (sdk.APIError, AttributeError, LookupError, TypeError, ValueError):
        # The SDKs do not validate a 200, so a web page or another API's JSON fails only where it is used.
        raise Outage("The language model's endpoint does not speak the protocol. Check the URL and protocol.") from None
