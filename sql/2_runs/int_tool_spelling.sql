-- One row per way in which another tool writes a task and a metric, with ours for them.
-- The first line of tool_tasks.csv and of tool_metrics.csv to match decides.
--
-- needs: stg_tool_number
-- key: spelling_id
-- is_listed: Whether it is a benchmark that we know, or a part of one.
-- is_named: Whether tool_tasks.csv has its very name, and not only a glob for it.
-- is_main: Whether tool_metrics.csv names the metric, so that it can stand for a benchmark's own.
-- is_share: Whether the numbers are shares of the items; null where the metric's name must tell.
with spellings as (
    select
        spelling_id, tool, task as written_task, name, metric as written_metric, method, role, parent, is_repeated,
        bool_or(is_percent) as is_percent, bool_and(is_share) as has_shares, min(value) as lowest, max(value) as highest
    from int_tool_written
    group by all
),

tasks as (
    select
        names.tool, names.name, line as task_line, lines.name = names.name as is_named, n_items, is_partial, is_written,
        coalesce(replace(task, '*', names.name[length(lines.name):]), names.name) as task
    from (select distinct tool, name from spellings) as names
    left join ref_tool_tasks as lines on lines.tool in ('*', names.tool) and names.name glob lines.name
    qualify row_number() over (partition by names.tool, names.name order by line) = 1
),

metrics as (
    select names.*, line as metric_line, metric, kind, scale
    from (select distinct tool, written_metric, coalesce(method, '') as plain_method from spellings) as names
    inner join ref_tool_metrics as lines
        on lines.tool in ('*', names.tool) and lower(written_metric) glob written
        and lower(plain_method) glob coalesce(method, '*')
    qualify row_number() over (partition by names.tool, written_metric, plain_method order by line) = 1
),

known as (
    select task from ref_catalog semi join tasks using (task)
    union select task from ref_recipes
    union select task from tasks where is_written
),

named as (
    select
        spellings.*, tasks.task, task_line, is_named, n_items, is_partial, is_written, metric_line, kind,
        if(is_percent, 'percent', scale) as scale,
        known.task is not null as is_listed,
        -- A line with no kind is for a vague name, such as `score`, which on an unknown task may as well be a BLEU.
        coalesce(if(kind is not null or is_listed, metric, null), lower(spellings.written_metric)) as metric
    from spellings
    inner join tasks using (tool, name)
    left join known on known.task = tasks.task
    left join metrics on (metrics.tool, metrics.written_metric, plain_method)
        = (spellings.tool, spellings.written_metric, coalesce(method, ''))
)

select
    spelling_id, tool, written_task, written_metric, task, metric, scale, role, parent, task_line, metric_line, n_items,
    is_partial, is_written, is_listed, is_named,
    metric_line is not null as is_main,
    case
        -- An "accuracy" may be any mean. If one model's is no share, no model's is. On a known benchmark it's an error.
        when not is_listed and not bool_and(
            lowest >= 0 and highest <= if(scale = 'percent', 100, 1) and has_shares is not false
        ) over measure then false
        when kind is not null then true
        when bool_or(has_shares) over measure then true
        when is_main and is_listed then true
        when scale = 'percent' and max(highest) over measure <= 1 then false  -- a user's evaluator may write fractions
        when not is_listed and task in (select benchmark from ref_chance_floors) then true  -- only a share has a floor
        when is_main then false
    end as is_share,
    kind is not distinct from 'binary' and not is_repeated as is_binary
from named
window measure as (partition by tool, task, written_metric)
