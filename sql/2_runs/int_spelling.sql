-- One row per way of writing a task, metric and filter, with what is known of that task and that metric.
--
-- is_listed: Whether recipes.csv or the catalogue knows the task.
-- may_stand_in: Whether it is another tool's measure of the task, which serves whatever the recipe's metric is.
-- is_scale_inferred: Whether it is taken to be out of 100 only because some run has it above 1.
with scales as (
    select task, metric, min(scale) as scale from int_listed_recipe where scale is not null group by task, metric
),

-- Some tasks write exact_match or f1 out of 100. Where no table says so, a task's runs are all read alike.
above_one as (
    select distinct task, metric, true as is_above_one
    from dim_spelling
    semi join (from int_written where value > 1 and value <= 100 and not is_typed and tool = 'lm_eval')
        using (spelling_id)
),

spellings as (
    select
        renamed.*,
        exists (from dim_board where takes_catalog) as has_catalog,
        if(renamed.metric = listed.metric or renamed.metric glob metrics_like, listed.scale, null) as listed_scale,
        listed.chance as listed_chance, listed.n_items as listed_items,
        listed.task is not null as is_catalogued,
        renamed.task in (select benchmark from int_listed_recipe where is_general) as is_benchmark
    from dim_spelling as renamed
    left join int_catalog_task as listed on listed.task = unversioned(renamed.task)
)

select
    spelling_id, written_task, written_metric, written_filter, task, renamed.metric, filter,
    case
        when own.is_share then 'percent'
        when kinds.kind = 'perplexity' then 'perplexity'
        when not own.is_share and scales.scale is null then 'other'
        when kinds.kind = 'error' then 'other'
        when kinds.kind in ('binary', 'share') or scales.scale is not null then 'percent'
        when has_catalog and listed_scale is not null then 'percent'
        when renamed.metric is null then coalesce(ref_benchmarks.unit, 'percent')
        else 'other'
    end as unit,
    coalesce(
        own.scale, if(own.is_main, 'fraction', scales.scale), if(own.tool is null, null, kinds.scale),
        if(own.tool is null, null, 'fraction'),
        if(has_catalog or listed_scale = 'percent', listed_scale, null), kinds.scale,
        if(known.task is not null, 'fraction', null)
    ) as stated_scale,
    stated_scale is null and is_above_one is true as is_scale_inferred,
    coalesce(stated_scale = 'fraction', not is_scale_inferred) as is_fraction,
    coalesce(own.is_binary and own.is_share, if(renamed.metric is null, known.metric_kind, kinds.kind) = 'binary')
        and facts.is_share is not true as is_binary,
    coalesce(kinds.kind in ('error', 'perplexity'), false) as is_falling,
    coalesce(if(own.tool is null, kinds.line, own.metric_line), unlisted_order()) as metric_order,
    renamed.is_group,
    known.task is not null as is_known,
    coalesce(known.is_group, false) as is_known_group,
    coalesce(own.n_items, known.n_items, if(own.tool is null, null, listed_items)) as n_items,
    known.n_items as n_harness_items,
    coalesce(own.is_main and own.is_share, false) as may_stand_in,
    facts.unlabelled_split,
    if(renamed.metric = 'bypass', 999, facts.placeholder) as placeholder,  -- bypass is what --predict_only writes
    (select max(min_version) from ref_tasks where lower(written_task) glob ref_tasks.task) as min_version,
    task in (select benchmark from ref_chance_floors where chance >= 20)
        or coalesce(has_catalog and listed_chance >= 20, false) as has_high_floor,
    -- A task that no general recipe uses is an extra benchmark. So is a subtask that someone has given a floor.
    not is_benchmark as may_be_extra,
    task in (select benchmark from ref_chance_floors) as has_floor,
    coalesce(known.is_general, false) as is_in_general_recipe,
    coalesce(known.is_member, true) as may_be_member,
    coalesce(if(known.is_general, known.benchmark, null), lower(root)) as part_of,
    is_catalogued or is_in_general_recipe or is_benchmark as is_listed
from spellings as renamed
left join (select spelling_id, tool, scale, is_main, is_share, is_binary, n_items, metric_line from int_tool_spelling)
    as own using (spelling_id)
left join ref_metrics as kinds using (metric)
left join ref_benchmarks on ref_benchmarks.benchmark = renamed.task
left join int_known_task as known using (task)
left join int_task_fact as facts using (task)
left join scales on (scales.task, scales.metric) = (renamed.task, renamed.metric)
left join above_one on (above_one.task, above_one.metric) = (renamed.task, renamed.metric)
