-- One row per current published number and floor set that could use it.
--
-- needs: stg_reported
-- is_in_catalog: Whether the floor set catalog has it, perhaps under another name.
with protocols as (
    select floor_set, benchmark, metric, n_shot, if(is_pooled, n_items, null) as n_items, part_of
    from int_recipe
    where is_general or floor_set = 'catalog'
        or floor_set in (select unnest(floor_set_list) from dim_board where takes_reported)
    union all
    select distinct 'extra', benchmark, null, null, null, null
    from mart_reported
    where benchmark not in (select benchmark from int_recipe where is_general)
),

renamed as (
    select
        published[1] as benchmark, published[2] as variant_name, is_variant and group_name is null as is_listed_variant,
        if(group_name is null, tasks.benchmark, name) as listed_benchmark
    from (select *, unnest(published_as) as published from int_open_task) as tasks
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
    protocol_of(tool, shots, reported.metric, null, if(is_variant, label, null), null) as protocol,
    -- Tables name their settings loosely, so only what they can contradict is asked of them.
    recipe_protocol(
        if(reported.n_shot <> protocols.n_shot or (shots = 'few-shot' and protocols.n_shot = 0),
            protocols.n_shot || '-shot', null),
        if(reported.metric in ('acc', 'acc_norm') and protocols.metric in ('acc', 'acc_norm'), protocols.metric, null),
        null, true
    ) as recipe,
    protocols.n_shot as recipe_shots, is_in_catalog, entry_id, label, source_url, source_type as source_kind,
    reported.source_file, published_at::timestamp as date, -reported_id as run_no,
    true as is_complete, false as is_reproducible, false as is_verified, false as is_contradicted,
    hash(concat_ws(' ', -reported_id, floor_set, benchmark)) as score_id,
    hash(floor_set, benchmark, tool, shots, reported.n_shot, reported.metric, if(is_variant, label, null)) as protocol_id
from candidates as reported
inner join protocols using (benchmark)
left join ref_metrics as kinds on kinds.metric = protocols.metric
left join (select task, is_share from int_known_task) as facts on facts.task = reported.benchmark
where is_for_catalog = (floor_set = 'catalog')
