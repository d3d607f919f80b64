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
    is_text_model: bool = True
    as_listed: tuple[str, str] | None = None  # the model and provider with the route left in, as prices.csv may have


def _provider(name: str, qualifiers: list[str]) -> str:
    return " ".join([name, *(f"({qualifier})" for qualifier in qualifiers)])


def _from_openrouter(model: dict[str, Any]) -> Offer:
    name, *tiers = model["id"].split(":")
    rates = _per_million(model["pricing"].get("prompt")), _per_million(model["pricing"].get("completion"))
    url, provider = f"https://openrouter.ai/{model['id']}", _provider("openrouter", tiers)
    return Offer(model.get("hugging_face_id") or name, provider, rates, url, model.get("expiration_date"))


def _without_route(key: str, provider: str) -> tuple[str, str]:
    """A key starts with LiteLLM's route to the provider: `vertex_ai/` for `vertex_ai-llama_models`."""
    route, slash, name = key.partition("/")
    if not slash or not f"{provider}_".replace("-", "_").startswith(f"{route}_".replace("-", "_")):
        return key, provider
    if not route.startswith(("bedrock", "azure")):
        return name, provider
    *places, name = name.split("/")  # their models have no owner, so these are regions and terms, each with its price
    return name, _provider(provider, [place for place in places if place != "*"])


def _first_tier(tiers: Any) -> dict[str, Any] | None:
    """The tier of the shortest prompts, whose rates the list gives for every other model."""
    for tier in tiers if isinstance(tiers, list) else []:
        if isinstance(tier, dict) and isinstance(tier.get("range"), list) and tier["range"][:1] == [0]:
            return tier
    return None


def _from_litellm(key: str, model: dict[str, Any]) -> Offer:
    provider, url = str(model["litellm_provider"]), re.match(r"https?://\S+", str(model.get("source")))
    tier = None if model.get("input_cost_per_token") else _first_tier(model.get("tiered_pricing"))
    costs = tier or model
    return Offer(
        *_without_route(key, provider),
        rates=(_per_million(costs.get("input_cost_per_token")), _per_million(costs.get("output_cost_per_token"))),
        url=url and url[0],
        retired_on=model.get("deprecation_date"),
        is_text_model=model.get("mode") in ("chat", "completion", "responses"),  # with none, it is a price band
        as_listed=(key.removeprefix(f"{provider}/"), provider),
    )


def _offers(data: Any) -> list[Offer]:
    listed = data.get("data") if isinstance(data, dict) else data
    if isinstance(listed, list):
        priced = (model for model in listed if isinstance(model, dict) and isinstance(model.get("pricing"), dict))
        return [_from_openrouter(model) for model in priced if isinstance(model.get("id"), str)]
    return [
        _from_litellm(name, model)
        # Where a model is listed twice, the entry under its provider's name comes first.
        for name, model in sorted(data.items(), key=lambda item: "/" not in item[0])
        if isinstance(model, dict) and "litellm_provider" in model and name != "sample_spec"
    ]


def read_price_list(path: Path) -> list[Offer]:
    try:
        offers = _offers(json.loads(text.text_at(path)))
    except (BadFile, ValueError, AttributeError, RecursionError) as error:
        raise FloorboardError(f"{path} can't be read as JSON ({error}). Give the list as it was downloaded.") from None
    if not offers:
        raise FloorboardError(
            f"{path} is neither LiteLLM's model_prices_and_context_window.json nor OpenRouter's model list."
        )
    return offers
