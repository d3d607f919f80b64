"""Reads LiteLLM's and OpenRouter's price lists."""

import json
import re
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from pipeline.core import text
from pipeline.core.errors import BadFile, FloorboardError


def _per_million(rate: Any) -> str | None:
    try:
        value = Decimal(str(rate)) * 10**6
        # OpenRouter gives -1 where the price depends on the route.
        return f"{round(value, 9).normalize():f}" if value >= 0 else None
    except ArithmeticError:
        return None


class Offer(NamedTuple):
    model: str
    provider: str
    rates: tuple[str | None, str | None]  # US dollars for a million input and output tokens
    url: str | None
    retired_on: Any


def _from_openrouter(model: dict[str, Any]) -> Offer:
    name, *tiers = model["id"].split(":")
    provider = " ".join(["openrouter", *(f"({tier})" for tier in tiers)])
    rates = _per_million(model["pricing"].get("prompt")), _per_million(model["pricing"].get("completion"))
    url = f"https://openrouter.ai/{model['id']}"
    return Offer(model.get("hugging_face_id") or name, provider, rates, url, model.get("expiration_date"))


def _from_litellm(name: str, model: dict[str, Any]) -> Offer:
    provider, url = model["litellm_provider"], re.match(r"https?://\S+", str(model.get("source")))
    rates = _per_million(model.get("input_cost_per_token")), _per_million(model.get("output_cost_per_token"))
    return Offer(name.removeprefix(f"{provider}/"), provider, rates, url and url[0], model.get("deprecation_date"))


def _offers(data: Any) -> list[Offer]:
    listed = data.get("data") if isinstance(data, dict) else data
    if isinstance(listed, list):
        priced = (model for model in listed if isinstance(model, dict) and isinstance(model.get("pricing"), dict))
        return [_from_openrouter(model) for model in priced if isinstance(model.get("id"), str)]
    return [
        _from_litellm(name, model)
        # Where a model is listed twice, the entry under its provider's name comes first.
        for name, model in sorted(data.items(), key=lambda item: "/" not in item[0])
        if isinstance(model, dict)
        and "litellm_provider" in model
        and name != "sample_spec"
        and model.get("mode", "chat") in ("chat", "completion", "responses")
    ]


def read_price_list(path: Path) -> list[Offer]:
    try:
        with text.open_bytes(str(path)) as file:
            offers = _offers(json.loads(text.decode(text.read_all(file))))
    except (BadFile, ValueError, AttributeError, RecursionError) as error:
        raise FloorboardError(f"{path} can't be read as JSON ({error}). Give the list as it was downloaded.") from None
    if not offers:
        raise FloorboardError(
            f"{path} is neither LiteLLM's model_prices_and_context_window.json nor OpenRouter's model list."
        )
    return offers
