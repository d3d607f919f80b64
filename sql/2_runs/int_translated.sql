-- One row per measurement that is in its tool's own terms, with our names for its task and its metric.
-- The first line of tool_tasks.csv and of tool_metrics.csv to match decides.
--
-- is_listed: Whether it is a benchmark that we know, or a part of one.
-- is_named: Whether tool_tasks.csv has its very name, and not only a glob for it.
-- is_main: Whether tool_metrics.csv names the metric, so that it can stand for a benchmark's own.
-- is_share: Whether the numbers are shares of the items; null where the metric's name must tell.
-- n_most: For a task of unknown size, the most items that any run has. A tool may give a slice's size as the whole's.
with numbers as (
    -- A run may be saved in several files, and each copy of a number knows something that the others don't.
    select * replace (
        max(method) over copies as method, max(version) over copies as version, max(parent) over copies as parent,
        max(n_samples) over copies as n_samples, max(prompt_hash) over copies as prompt_hash
    )
    from (from stg_measurement where lookup_name is not null)
    anti join (from int_submitted where excluded_by is not null) using (source_file)
    window copies as (partition by run_id, task, metric)
),

tasks as (
    select
        names.*, line as task_line, lines.name = lookup_name as is_named, n_items, is_written,
        is_partial is true as is_subset,
        coalesce(replace(task, '*', lookup_name[length(lines.name):]), lookup_name) as our_task
    from (select distinct tool, lookup_name from numbers) as names
    left join ref_tool_tasks as lines on lines.tool in ('*', names.tool) and lookup_name glob lines.name
    qualify row_number() over (partition by names.tool, lookup_name order by line) = 1
),

metrics as (
    select names.*, line as metric_line, lines.metric as listed_metric, kind, scale as listed_scale
    from (select distinct tool, metric, coalesce(method, '') as plain_method from numbers) as names
    inner join ref_tool_metrics as lines
        on lines.tool in ('*', names.tool) and lower(names.metric) glob written
        and lower(plain_method) glob coalesce(method, '*')
    qualify row_number() over (partition by names.tool, names.metric, plain_method order by line) = 1
),

known as (
    select task as our_task from ref_catalog semi join tasks on task = our_task
    union select task from ref_recipes
    union select our_task from tasks where is_written
),

named as (
    select
        *,
        hash(tool, task, lookup_name, metric, method, role, parent, is_repeated, is_percent) as spelling_id,
        our_task in (from known) as is_listed,
        metric_line is not null as is_main,
        if(is_percent, 'percent', listed_scale) as scale
    from (select *, coalesce(method, '') as plain_method from numbers)
    inner join tasks using (tool, lookup_name)
    left join metrics using (tool, metric, plain_method)
)

select
    * replace (
        case
            -- An "accuracy" may be any mean. If one model's is no share, no model's is.
            when not is_listed and not bool_and(
                value between 0 and if(scale = 'percent', 100, 1) and is_share is not false
            ) over measure then false
            when kind is not null or bool_or(is_share) over measure or (is_main and is_listed) then true
            when scale = 'percent' and max(value) over measure <= 1 then false  -- an evaluator may write fractions
            when not is_listed and our_task in (select benchmark from int_listed_floor) then true  -- it has a floor
            when is_main then false
        end as is_share,
        is_partial or is_subset as is_partial,
        if(is_written, 1, n_choices) as n_choices
    ),
    -- A line with no kind is for a vague name, such as `score`, which on an unknown task may as well be a BLEU.
    coalesce(if(kind is not null or is_listed, listed_metric, null), lower(metric)) as our_metric,
    kind is not distinct from 'binary' and not is_repeated as is_binary,
    max(greatest(n_samples, n_available)) filter (role <> 'aside' and not is_listed and n_items is null)
        over (partition by tool, our_task) as n_most
from named
window measure as (partition by tool, our_task, metric)
