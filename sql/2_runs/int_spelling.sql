-- One row per way of writing a task, metric and filter, with what is known of that task and that metric.
--
-- is_listed: Whether recipes.csv or the catalogue knows the task.
-- is_translated: Whether it is in another tool's terms than those of the recipes.
-- may_stand_in: Whether it is that tool's own measure of the task, which serves whatever the recipe's metric is.
-- is_scale_inferred: Whether it is taken to be out of 100 only because some run has it above 1.
-- perplexity_as: The benchmark that it is by itself, where it is the perplexity that a task gives beside its accuracy.
-- metric_choice: The place of the owner's choice that asks for its metric; null if none does. So too filter_choice.
with scales as (
    select task, metric, min(scale) as scale from int_listed_recipe where scale is not null group by task, metric
),

own as (
    select distinct on (spelling_id) spelling_id, scale, is_main, is_share, is_binary, n_items, n_most, metric_line
    from int_translated
),

-- Some tasks write exact_match or f1 out of 100. Where no table says so, a task's runs are all read alike.
above_one as (
    select distinct task, metric, true as is_above_one
    from dim_spelling
    anti join own using (spelling_id)
    semi join (from int_measurement where value > 1 and value <= 100 and not is_typed) using (spelling_id)
),

spellings as (
    select
        renamed.*,
        spelling_id in (select spelling_id from own) as is_translated,
        exists (from dim_board where takes_catalog) as has_catalog,
        if(renamed.metric = listed.metric or renamed.metric glob metrics_like, listed.scale, null) as listed_scale,
        listed.chance as listed_chance, listed.n_items as listed_items,
        listed.task is not null as is_catalogued,
        [renamed.task, lower(written_task), lower(root), listed.benchmark, listed.parent] as names,
        list_concat((select request.metrics from request), (select value from ref_settings where name = 'metric'))
            as choices,
        renamed.task in (select benchmark from int_listed_recipe where is_general) as is_benchmark
    from dim_spelling as renamed
    left join int_catalog_task as listed on listed.task = unversioned(renamed.task)
    where written_task <> 'all'  -- the Open LLM Leaderboard's mean of everything in the file
)

select
    spelling_id, task, renamed.metric, filter, is_translated, renamed.is_group, unlabelled_split,
    case
        when own.is_share then 'percent'
        when kinds.kind = 'perplexity' then 'perplexity'
        when kinds.kind = 'error' or (not own.is_share and scales.scale is null) then 'other'
        when kinds.kind in ('binary', 'share') or scales.scale is not null then 'percent'
        when has_catalog and listed_scale is not null then 'percent'
        when renamed.metric is null then coalesce(ref_benchmarks.unit, 'percent')
        else 'other'
    end as unit,
    case
        when is_translated
            then coalesce(own.scale, if(own.is_main, null, coalesce(scales.scale, kinds.scale)), 'fraction')
        else coalesce(
            scales.scale, if(has_catalog or listed_scale = 'percent', listed_scale, null), kinds.scale,
            if(known.is_known, 'fraction', null)
        )
    end as stated_scale,
    stated_scale is null and is_above_one is true as is_scale_inferred,
    coalesce(stated_scale = 'fraction', not is_scale_inferred) as is_fraction,
    coalesce(own.is_binary and own.is_share, if(renamed.metric is null, metric_kind, kinds.kind) = 'binary')
        and known.is_share is not true as is_binary,
    coalesce(kinds.kind in ('error', 'perplexity'), false) as is_falling,
    coalesce(if(is_translated, own.metric_line, kinds.line), unlisted_order()) as metric_order,
    known.is_known is true as is_known,
    known.is_group is true as is_known_group,
    coalesce(own.n_items, known.n_items, if(is_translated, listed_items, null)) as n_items,
    known.n_items as n_recipe_items,
    own.n_most,
    (own.is_main and own.is_share) is true as may_stand_in,
    if(renamed.metric = 'bypass', 999, known.placeholder) as placeholder,  -- bypass is what --predict_only writes
    (select max(min_version) from ref_tasks where lower(written_task) glob ref_tasks.task) as min_version,
    task in (select benchmark from int_listed_floor where chance >= 20)
        or coalesce(has_catalog and listed_chance >= 20, false) as has_high_floor,
    -- A task that no general recipe uses is an extra benchmark. So is a subtask that someone has given a floor.
    not is_benchmark as may_be_extra,
    task in (select benchmark from int_listed_floor) as has_floor,
    known.is_general is true as is_in_general_recipe,
    known.is_member is not false as may_be_member,
    coalesce(if(known.is_general, known.benchmark, null), lower(root)) as part_of,
    is_catalogued or is_in_general_recipe or is_benchmark as is_listed,
    choice_no(choices, names || [known.benchmark], renamed.metric) as metric_choice,
    choice_no(choices, names || [known.benchmark], filter) as filter_choice,
    if(renamed.metric = 'perplexity' and bool_or(kinds.kind in ('binary', 'share')) over (partition by task),
        task || '_perplexity', null) as perplexity_as
from spellings as renamed
left join own using (spelling_id)
left join ref_metrics as kinds using (metric)
left join ref_benchmarks on ref_benchmarks.benchmark = renamed.task
left join int_known_task as known using (task)
left join scales on (scales.task, scales.metric) = (renamed.task, renamed.metric)
left join above_one on (above_one.task, above_one.metric) = (renamed.task, renamed.metric)
