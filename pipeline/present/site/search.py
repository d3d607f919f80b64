"""What the site's search can find, and what each model's page holds."""

from pathlib import Path

from pipeline.analyse.marts import Marts
from pipeline.analyse.relatives import relatives
from pipeline.analyse.table import Record
from pipeline.core.names import entry_name
from pipeline.present.site.page import benchmark_path, model_path, write_script
from pipeline.present.words import plural

Line = tuple[str, str, str, list[str], list[str], str]  # as search.js describes


def site_models(marts: Marts) -> list[Record]:
    """The models that have a page, each with what it `holds` and with its `relatives`."""
    models = marts.ask("site_models")
    for model in models:
        model["holds"] = _holdings(model)
    links = {it["model"]: {key: it[key] for key in ("model", "display_name", "holds", "n_prices")} for it in models}
    found = relatives(marts, models)
    for model in models:
        own = found[model["model"]]._asdict()
        own["base"] = [own["base"]] if own["base"] else []
        model["relatives"] = {kind: [links[name] for name in names] for kind, names in own.items()}
    return models


def _holdings(model: Record) -> str:
    parts = [
        model["n_run_benchmarks"] and f"results on {plural(model['n_run_benchmarks'], 'benchmark')}",
        model["n_checkpoints"] > 1 and plural(model["n_checkpoints"], "checkpoint"),
        model["n_published"] and plural(model["n_published"], "published score"),
        model["n_prices"] and plural(model["n_prices"], "price"),
    ]
    return ", ".join(filter(None, parts)) or "no score or listed price"


def write_search(marts: Marts, folder: Path, models: list[Record], benchmarks: list[Record]) -> None:
    """The lines of the site's search, and those of the comparison's choice of an entry."""
    weights = {model["model"]: model["weight"] for model in models}

    def weight(model: Record) -> float:
        """A local copy such as models/Owl-7B never comes before the hub's lab/Owl-7B, whose name it shows."""
        usual = model["likely_model"]
        is_namesake = usual in weights and model["display_name"] in _spelt([usual])
        return float(min(model["weight"], weights[usual] - 0.5) if is_namesake else model["weight"])

    models = sorted(models, key=weight, reverse=True)
    found = [_benchmark_line(benchmark) for benchmark in benchmarks if benchmark["has_page"]]
    lines = {model["model"]: _model_line(model) for model in models}
    write_script(folder, "data/search", [*found, *lines.values()])

    places = {name: place for place, name in enumerate(lines)}
    entries = marts.records("from dim_entry semi join mart_benchmark using (entry_id) order by lateness desc")
    entries.sort(key=lambda entry: (not entry["is_latest"], places[entry["model"]]))
    write_script(folder, "data/entries", [_entry_line(entry, lines[entry["model"]]) for entry in entries])


def _benchmark_line(it: Record) -> Line:
    holds = f"benchmark, {plural(it['n_entries'], 'score')}"
    return it["name"], benchmark_path(it["benchmark"]), holds, [it["benchmark"]], [], ""


def _spelt(names: list[str]) -> list[str]:
    """A hub id goes by its last part too. A local path does not, as that may be any model's name."""
    tails = [name.partition("/")[2] for name in names if name.count("/") == 1 and name[0].isalnum()]
    return list(dict.fromkeys(names + tails))


def _model_line(model: Record) -> Line:
    names = [name for name in _spelt([model["model"], *model["alias_list"]]) if name != model["display_name"]]
    likely = _spelt([other["model"] for other in model["relatives"]["same"]])
    holds = model["holds"] + (f"; probably the same as {model['likely_model']}" if model["likely_model"] else "")
    return model["display_name"], model_path(model["model"]), holds, names, likely, model["publisher"] or ""


def _entry_line(entry: Record, line: Line) -> Line:
    """The model's own names lead to its latest checkpoint."""
    name, _, holds, names, likely, publisher = line
    if entry["is_latest"]:
        return entry_name(entry), entry["entry_id"], holds, [name, *names], likely, publisher
    return entry_name(entry), entry["entry_id"], "an earlier checkpoint", [], [], " ".join(names)
