"""The reference tables. `make docs` prints the docstrings of the CSV tables and their columns in docs/keys.md."""

import datetime as dt
from typing import Annotated, ClassVar

from pipeline.core.names import H_SCORE, OTHER_TOOLS
from pipeline.schema.declare import ARCHITECTURE, COUNT, NAME, PARAMS, PLACE, SHOTS, UNIT, Between, Must, Row, one_of

CHANCE = Between(0, 99.999999, "expected a percentage from 0 up to, but not, 100")
_SCALE = one_of("fraction", "percent")
_TOOL = one_of("*", *OTHER_TOOLS)
_RATE = Between(0, 1e12, "expected 0 or more US dollars")


class Line(Row):
    place: ClassVar = "line {line}"
    lower_case: ClassVar[tuple[str, ...]] = ()
    source_file: str
    line: Annotated[int, PLACE]


class ChanceFloor(Line):
    """Each line gives a benchmark its chance floor, which makes the benchmark count toward `avg`."""

    table: ClassVar = "chance_floors"
    key: ClassVar = ("floor_set", "benchmark")
    lower_case: ClassVar = (*key, "category")
    benchmark: Annotated[str, NAME]
    """The benchmark. Without a recipe in this floor set, it uses its `core` or `extended` recipe. Without those, it
    is the task of the same name."""
    chance: Annotated[float | None, CHANCE]
    """What guessing earns, in percent. It must be under 100. If it is empty, the benchmark is only shown."""
    floor_set: Annotated[
        str, Must("floor_set !~ '^[0-9]+$'", "expected a name. Write a decimal floor with a point")
    ] = "core"
    """The floor set that this line belongs to. A board lists the sets that it uses."""
    basis: str | None = None
    """The reason for the floor, such as "four choices"."""
    category: str | None = None
    """A category such as `knowledge`. If it is empty, the catalogue's category is used, or else `other`."""


class Recipe(Line, kw_only=True):
    """Each line names one task of a benchmark, and says how that task is scored."""

    table: ClassVar = "recipes"
    key: ClassVar = ("floor_set", "benchmark", "task", "metric")
    lower_case: ClassVar = (*key, "role", "filter", "weight", "scale", "combine")
    floor_set: str = "core"
    """The floor set that this line belongs to."""
    benchmark: Annotated[str, NAME]
    """The benchmark that the task is a part of."""
    task: Annotated[str, NAME]
    """The harness's task, or a glob such as `quiz_p*` that matches tasks in your runs."""
    role: Annotated[str, one_of("whole", "member", "fallback")] = "whole"
    """`whole` if the task is the whole benchmark, or `member` if it is one part. A `fallback` task is used when a
    run has neither, and its score is flagged as off protocol."""
    metric: str
    """The metric to use, such as `acc_norm`."""
    filter: str = "none"
    """The filter to use, such as `strict-match`."""
    shots: Annotated[int | None, SHOTS] = None
    """The number of shots that a run is expected to use."""
    n_items: Annotated[int | None, COUNT] = None
    """The number of items in the whole task."""
    weight: Annotated[
        str,
        Must(
            r"weight ~ '^(equal|items|[1-9][0-9]{0,11}(\.[0-9]+)?|0\.[0-9]*[1-9][0-9]*)$'",
            "expected equal, items or a positive number",
        ),
        Must("weight <> 'items' or n_items is not null", "which needs n_items"),
    ] = "equal"
    """A member's weight in the mean: `equal`, `items` (its number of items) or a number."""
    chance: Annotated[float | None, CHANCE] = None
    """A member's own chance floor. If members have floors, each is normalised before they are averaged."""
    clamp: bool = False
    """`yes` raises a negative normalised score to 0."""
    scale: Annotated[str | None, _SCALE] = None
    """Whether the task writes this metric as a `fraction` or in `percent`. Give it to count a metric that floorboard
    does not know."""
    combine: Annotated[str | None, one_of("mean", "max", "median", "min")] = None
    """How the members' scores become one score: `mean` (the default), `max`, `median` or `min`."""


class TaskAlias(Line):
    """Each line maps an old name of a task, a metric or a filter to today's name."""

    table: ClassVar = "task_aliases"
    key: ClassVar = ("old_task", "old_metric", "old_filter")
    lower_case: ClassVar = (*key, "task", "metric", "filter")
    old_task: str
    """The old name. A `*` at the end matches the rest of the name, and `*` alone matches every task."""
    task: Annotated[str, NAME]
    """Today's name. A `*` stands for the text that the `*` in `old_task` matched."""
    old_metric: str | None = None
    """The old name of a metric."""
    metric: str | None = None
    """Today's name of that metric."""
    old_filter: str | None = None
    """The old name of a filter."""
    filter: str | None = None
    """Today's name of that filter."""


class ToolTask(Line):
    """Each line maps another tool's task to one of the harness's. The first line that matches is used."""

    table: ClassVar = "tool_tasks"
    key: ClassVar = ("tool", "name")
    lower_case: ClassVar = (*key, "task")
    tool: Annotated[str, _TOOL]
    """`lighteval`, `inspect`, `opencompass` or `helm`, or `*` for all of them."""
    name: str
    """The tool's name for the task and its subset, such as `mmlu_anatomy`. Write it in lower case with `_` for
    punctuation, and without the suite, the shots or the model. It may end in `*`."""
    task: Annotated[str, NAME]
    """The task of the harness or of the catalogue. A `*` stands for the text that the `*` in `name` matched."""
    n_items: Annotated[int | None, COUNT] = None
    """The number of items in the tool's own split, if it differs from the recipe's."""
    is_partial: bool | None = None
    """`yes` if the task is only a sample of its benchmark."""
    is_written: bool | None = None
    """`yes` if the model writes its answers freely. A task with no known floor then gets a floor of 0."""


class ToolMetric(Line, kw_only=True):
    """Each line maps another tool's metric to one of ours. The first line that matches is used.

    If a run lacks its task's main metric, the metric that is listed earliest here is used instead.
    """

    table: ClassVar = "tool_metrics"
    key: ClassVar = ("tool", "written", "method")
    lower_case: ClassVar = (*key, "metric", "kind", "scale")
    tool: Annotated[str, _TOOL]
    """`lighteval`, `inspect`, `opencompass` or `helm`, or `*` for all of them."""
    written: str
    """The metric's name as the tool writes it, or a glob."""
    method: str | None = None
    """A glob for Inspect's scorer or reducer, OpenCompass's mode or HELM's adapter. Empty matches any."""
    metric: Annotated[str, NAME]
    """Our name: `acc` or `acc_norm` if choices are scored by likelihood, or `exact_match` for a written answer."""
    kind: Annotated[str | None, one_of("binary", "share")] = None
    """`binary` if each item scores 0 or 1, or `share` for any other percentage. Leave it empty for a vague name such
    as `score`, which is a percentage only on a known benchmark or if all its items score 0 or 1."""
    scale: Annotated[str | None, _SCALE] = None
    """`percent` if the tool writes the metric out of 100."""


class Task(Line):
    """Each line gives facts about a task of the harness that its results files do not record.

    If several lines match a task, it gets the tags of them all. Any other fact comes from the first line that gives it.
    """

    table: ClassVar = "tasks"
    key: ClassVar = ("task",)
    lower_case: ClassVar = ("task", "tags", "family", "subgroup_of", "metric", "filters")
    task: str
    """The task's name, or a glob."""
    tags: list[str] | None = None
    """A list of the other names that run this task when they are given to `--tasks`."""
    family: str | None = None
    """The task's family, which stops a shorter name from matching it. For example, `mmlu_pro_math` is in the family
    `mmlu_pro`, so floorboard knows that `--tasks mmlu` does not run it."""
    subgroup_of: str | None = None
    """For a name in a printed table, such as `stem`, the group that it is a part of."""
    openllm_shots: Annotated[int | None, SHOTS] = None
    """The number of shots that `--tasks openllm` gives the task."""
    pinned_shots: Annotated[int | None, SHOTS] = None
    """The number of shots that the task always uses, whatever `--num_fewshot` says."""
    is_share: bool | None = None
    """`yes` if the task's accuracy is a share of probability and not a count of items, like TruthfulQA's MC2."""
    metric: str | None = None
    """For a metabench task, the metric from which the full score is estimated."""
    filters: list[str] | None = None
    """A list of the task's filters, in the order in which old samples logs have them."""
    unlabelled_split: str | None = None
    """A split that has no labels, so that any score on it is invalid. Harness 0.4.0 scored `qqp` and `mnli_mismatch`
    on such a split."""
    min_fewshot_version: Annotated[float | None, Between(0, 10**6)] = None
    """The first version of the task whose few-shot scores can be trusted."""
    min_version: Annotated[float | None, Between(0, 10**6)] = None
    """The first version of the task that is scored as it is today. Earlier versions are off protocol."""
    allows_chat_template: bool | None = None
    """`yes` if a run with a chat template is still on protocol, as it is on the Open LLM Leaderboard v2."""
    placeholder: Annotated[float | None, Between(-(10**6), 10**6)] = None
    """The number that the task writes when it has no score, such as RULER's -1."""


class Argument(Line):
    """Each line says whether a model argument changes the model. The first line that matches is used.

    An argument that is not listed joins the name only if nothing else tells two runs apart. A submitted command must
    still have it right.
    """

    table: ClassVar = "arguments"
    key: ClassVar = ("argument",)
    lower_case: ClassVar = ("argument", "effect", "unset")
    argument: str
    """The argument's name or a glob, which may match any level of a nested argument. `dtype=*fp8*` matches only
    those values of `dtype`."""
    effect: Annotated[str, one_of("name", "slight", "none")] = "name"
    """`name` adds the argument to the row's name. With `slight`, runs that differ in it share a row and get a
    warning. With `none`, it is ignored. A submitted command may differ in a `slight` or `none` argument."""
    unset: list[str] | None = None
    """A list of the values that mean the same as leaving the argument out."""
    shown_as: str | None = None
    """How to write the argument in a name, with `{value}` for its value. The default is `argument=value`."""


class Dataset(Line):
    """Each line names a benchmark's data set on the Hugging Face Hub, for exports to model cards and Every Eval Ever.

    The packaged lines follow the task files of lm-eval 0.4.13.
    """

    table: ClassVar = "datasets"
    key: ClassVar = ("benchmark",)
    lower_case: ClassVar = key
    benchmark: Annotated[str, NAME]
    """The benchmark, or a variant's key that starts with the benchmark's name. The key `math_500` is used for every
    task or label that contains it, such as `minerva_math500` and MATH-500."""
    hub_id: Annotated[str, Must(r"@ ~ '^([\w-]+/)?[\w.-]+$'", "expected a hub id such as allenai/ai2_arc")]
    """The data set, such as `allenai/ai2_arc`."""
    config: str | None = None
    """The data set's configuration, such as `ARC-Easy`."""
    split: str | None = None
    """The split. A published score is exported without it, because its source may have used another split."""
    task_id: str | None = None
    """The task's id in the data set's `eval.yaml`. If it is empty, exports use our name for the benchmark."""
    variant_name: str | None = None
    """The name to show for a variant that has other items than its benchmark, such as MATH-500."""


class MetricKind(Line):
    """Each line describes a metric. If a task has several metrics and nothing else decides, the earliest here is
    used."""

    table: ClassVar = "metrics"
    key: ClassVar = ("metric",)
    lower_case: ClassVar = ("metric", "kind", "scale")
    metric: str
    """The metric's name."""
    kind: Annotated[str, one_of("binary", "share", "perplexity", "other", "error")]
    """`binary` if each item scores 0 or 1, `share` for any other percentage, or `other`. Use `perplexity` or `error`
    if lower is better."""
    scale: Annotated[str | None, _SCALE] = None
    """Whether tasks write it as a `fraction` or in `percent`. Leave it empty if tasks differ, as they do for `f1`."""


class CatalogTask(Row):
    """A task or group of the harness. catalog/make.py makes these, and they are not a workspace's to change."""

    table: ClassVar = "catalog"
    task: str
    benchmark: str
    is_variant: bool
    parent: str | None  # the group that it is a part of
    members: list[str] | None
    weight: str | None
    alias: str | None  # how a printed table names it
    tags: list[str] | None  # the other names under which --tasks runs it
    metric: str | None
    metrics_like: str | None  # a glob for its other metrics on that scale
    filter: str | None
    scale: str | None
    lower_is_better: bool | None
    default_shots: int | None
    pinned_shots: int | None
    n_items: int | None
    chance: float | None
    basis: str | None  # with no chance, why it never counts, and the source of its direction
    family: str | None  # shared by the benchmarks that are one set of questions in several languages
    category: str | None


class CatalogToolTask(Row):
    """A task of another tool, as its own definition shows it. catalog/make.py makes these too."""

    table: ClassVar = "tool_catalog"
    tool: str
    name: str  # as in tool_tasks.csv; one that ends in * is for the task's subsets
    split: str | None  # the row holds only for a run on this split
    task: str | None
    n_items: int | None
    n_choices: int | None
    picks: list[str] | None  # the arguments that choose its items, as NAME=DEFAULT
    metric: str | None  # a glob for its main metric as written, with its scorer if that is not the first
    read_as: str | None  # our name for that metric, where tool_metrics.csv can't tell
    scale: str | None  # fraction or percent for a share, and none for what is no share
    is_falling: bool | None


class Benchmark(Line):
    """Each line gives a benchmark's name and unit, and the headings that published tables use for it."""

    table: ClassVar = "benchmarks"
    key: ClassVar = ("benchmark",)
    lower_case: ClassVar = ("benchmark", "unit")
    benchmark: Annotated[str, NAME]
    """The benchmark, such as `arc_challenge`."""
    name: str | None = None
    """The name to print, such as ARC-Challenge."""
    unit: Annotated[str, UNIT] = "percent"
    """`percent`, `perplexity`, `elo`, `points` or `other`."""
    labels: str | None = None
    """A list of the headings that published tables use for the benchmark."""
    variants: str | None = None
    """A list of the headings of its variants. Their scores go in its column, and are flagged as off protocol."""
    description: str | None = None
    """A short description."""
    lower_is_better: bool | None = None
    """`yes` if a lower score is better. Otherwise a higher published score is taken to be better."""


class OwnCard(Line):
    """Each line describes a benchmark for the site. A card in `raw/cards/` overrides it, field by field.

    The packaged risks of HellaSwag and PIQA are from Meta's Llama 3 report, and those of ARC and MMLU-Pro are
    ModelSpec's. The others are a language model's reading of the figures in their notes.
    """

    table: ClassVar = "cards"
    key: ClassVar = ("benchmark",)
    lower_case: ClassVar = ("benchmark", "contamination_risk")
    benchmark: Annotated[str, NAME]
    """The benchmark."""
    summary: str | None = None
    """What it measures."""
    authors: str | None = None
    """Who made it."""
    paper: str | None = None
    """The title of its paper."""
    paper_url: str | None = None
    """A link to that paper."""
    licence: str | None = None
    """The licence of its data."""
    contamination_risk: Annotated[str | None, one_of("high", "medium", "low", "unknown")] = None
    """How likely it is that its items are in training data: `high`, `medium`, `low` or `unknown`."""
    contamination_note: str | None = None
    """The grounds for that risk."""
    contamination_source: str | None = None
    """The source of those grounds."""
    sources: str | None = None
    """The sources of the other fields."""


class Model(Line):
    """Each line gives facts about a model, or about all the models that a glob matches.

    If several lines give the same fact, an exact name wins, and then the longest glob. An architecture or a size in a
    `submission.toml` overrides this file.
    """

    table: ClassVar = "models"
    key: ClassVar = ("model",)
    lower_case: ClassVar = ("architecture",)
    model: Annotated[str, NAME]
    """An exact name or a glob, in any letter case."""
    architecture: Annotated[str | None, ARCHITECTURE] = None
    """`hybrid`, `rnn`, `ssm` or `transformer`."""
    publisher: str | None = None
    """Who published the model."""
    params: Annotated[int | None, PARAMS] = None
    """The total number of parameters, such as `370M`."""
    aliases: str | None = None  # as written; the reader splits it into the next
    """A list of the model's other names. Their runs, published scores and prices all join this model."""
    alias_list: list[str] | None = None
    training_tokens: Annotated[int | None, Between(1, 2**62, "expected a count such as 2T")] = None
    """The number of tokens that it was trained on, such as `2T`."""
    context_length: Annotated[int | None, COUNT] = None
    """The length of its context, in tokens."""
    release_date: dt.date | None = None
    """The day of its release."""
    licence: str | None = None
    """Its licence."""
    open: bool | None = None
    """`yes` if it can be run locally and used commercially."""
    public: bool | None = None
    """`no` if it is not available to the public. Such a model gets no H-Score."""
    recommended_hardware: str | None = None
    """Your own advice on what to run it on."""
    display_name: str | None = None
    """The name to print in tables and charts. The line must have an exact name, and not a glob."""
    tokens_per_step: Annotated[int | None, Between(1, 10**10, "expected a count such as 2097152")] = None
    """The number of tokens in one training step, for drawing curves against tokens."""
    baseline: str | None = None
    """The model that this one is a variant of. `recovery` and the site compare the two."""
    active_params: Annotated[int | None, PARAMS] = None
    """For a mixture of experts, the number of parameters that each token uses."""
    params_url: str | None = None
    """A link to the page that gives its size."""


class Price(Line, kw_only=True):
    """Each line gives what one provider charges for one model."""

    table: ClassVar = "prices"
    key: ClassVar = ("model", "provider")
    lower_case: ClassVar = ("status",)
    model: Annotated[str, NAME]
    """The model's name."""
    provider: str
    """Who serves the model."""
    input_usd_per_mtok: Annotated[float | None, _RATE] = None
    """US dollars for a million input tokens."""
    output_usd_per_mtok: Annotated[float | None, _RATE] = None
    """US dollars for a million output tokens."""
    status: Annotated[
        str,
        one_of("listed", "shut_down", "deprecated", "enterprise_only"),
        Must(
            "status <> 'listed' or input_usd_per_mtok + output_usd_per_mtok is not null",
            "which needs both an input and an output price",
        ),
    ] = "listed"
    """`listed`, `shut_down`, `deprecated` or `enterprise_only`. Only a `listed` line's rates are used, because the
    others can no longer be checked."""
    last_verified_at: dt.date
    """The day on which the price was last checked."""
    status_changed_at: dt.date | None = None
    """The day on which the status changed."""
    url: str | None = None
    """A link to the provider's page."""


class Board(Line):
    table: ClassVar = "boards"
    key: ClassVar = ("board",)
    board: Annotated[
        str,
        Must("board ~ '^[a-z0-9][a-z0-9_-]*$'", "expected a name of small letters, digits and dashes"),
        Must(f"board <> '{H_SCORE}'", "which is taken by the H-Score"),
    ]
    position: Annotated[int, PLACE]
    is_default: bool
    title: str
    description: str
    floor_sets: list[str]
    sources: list[str]
    min_benchmarks: Annotated[int, Between(2, 10**6, "expected 2 or more")]
    needs_command: bool
    show_extras: bool
    checkpoints: Annotated[str, one_of("all", "latest")]
    order: Annotated[str, one_of("avg", "fair")]
    shots: Annotated[int | None, SHOTS]
    average: Annotated[str, one_of("benchmarks", "categories")]


class Bracket(Line):
    table: ClassVar = "brackets"
    key: ClassVar = ("board", "architecture")
    board: str
    bracket: str
    position: Annotated[int, PLACE]
    architecture: Annotated[str, one_of("hybrid", "rnn", "ssm", "transformer", "*")]


class Placeholder(Line):
    table: ClassVar = "placeholders"
    key: ClassVar = ("board", "name")
    board: str
    bracket: str
    name: str
    publisher: str | None
    patterns: list[str]


class Setting(Line):
    table: ClassVar = "settings"
    key: ClassVar = ("name",)
    name: str
    value: list[str]


CSV_TABLES = (
    *(ChanceFloor, Recipe, TaskAlias, ToolTask, ToolMetric, Task),
    *(Argument, Dataset, MetricKind, Benchmark, OwnCard, Model, Price),
)
REFERENCE = (*CSV_TABLES, Board, Bracket, Placeholder, Setting)
