-- One row per current published number and floor set that could use it.
--
-- needs: stg_reported
-- is_variant: Whether it is of a named variant of the benchmark.
-- has_other_metric: Whether it is acc in place of acc_norm, or the reverse.
-- has_other_shots: Whether it is few-shot where the protocol has no shots.
-- is_in_catalog: Whether the floor set catalog has it, perhaps under another name.
with protocols as (
    select floor_set, benchmark, metric, n_shot, if(is_pooled, n_items, null) as n_items, part_of
    from int_protocol
    where is_general or floor_set = 'catalog'
        or floor_set in (select unnest(floor_set_list) from dim_board where takes_reported)
    union all
    select distinct 'extra', benchmark, null, null, null, null
    from mart_reported
    where benchmark not in (select benchmark from int_protocol where is_general)
),

renamed as (
    select
        published.benchmark, variant_name, is_variant and group_name is null as is_listed_variant,
        if(group_name is null, tasks.benchmark, name) as listed_benchmark
    from int_published_name as published
    inner join int_open_task as tasks on name = published.task
),

numbers as (
    select
        reported.*,
        coalesce(listed_benchmark, reported.benchmark) as catalog_benchmark,
        is_listed_variant or (variant is not null and catalog_benchmark = reported.benchmark) as is_catalog_variant,
        catalog_benchmark in (select benchmark from protocols where floor_set = 'catalog') as is_in_catalog
    from mart_reported as reported
    left join renamed on renamed.benchmark = reported.benchmark and variant_name = coalesce(variant, '')
    where is_current and held_back is null
),

candidates as (
    select *, variant is not null as is_variant, false as is_for_catalog from numbers
    union all
    select * replace (catalog_benchmark as benchmark), is_catalog_variant is true, true from numbers where is_in_catalog
)

select
    reported_id, floor_set, benchmark, unit, reported.metric, reported.n_shot, stderr, part_of,
    if(is_normalized, null, score) as score,
    if(is_normalized, score, null) as own_normalized,
    coalesce(
        nullif(stderr, 0),
        if(kinds.kind = 'binary' and facts.is_share is not true and not is_variant and not is_normalized,
            derived_stderr(score, n_items), null)
    ) as stderr_used,
    protocols.metric as protocol_metric,
    protocols.n_shot as protocol_shots,
    is_variant, is_in_catalog,
    -- Tables name their metrics loosely, so only these two are told apart.
    reported.metric in ('acc', 'acc_norm') and protocols.metric in ('acc', 'acc_norm')
        and reported.metric <> protocols.metric as has_other_metric,
    reported.shots = 'few-shot' and protocols.n_shot = 0 as has_other_shots,
    entry_id, reported.source_file, published_at::timestamp as date, tool
from candidates as reported
inner join protocols using (benchmark)
left join ref_metrics as kinds on kinds.metric = protocols.metric
left join (select task, is_share from int_known_task) as facts on facts.task = reported.benchmark
where is_for_catalog = (floor_set = 'catalog')
