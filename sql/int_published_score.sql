-- One row per current published number and floor set that could use it.
with recipes as (
    select
        floor_set,
        benchmark,
        arg_min(metric, line) as metric,
        arg_min(shots, line) as shots,
        coalesce(arg_min(n_items, line) filter (role = 'whole'), sum(n_items) filter (weight = 'items')) as n_items
    from ref_recipes
    where floor_set in ('core', 'extended')
        or floor_set in (select unnest(string_split(floor_sets, ', ')) from dim_board where sources <> 'runs')
    group by all
    union all
    select distinct 'extra', benchmark, null, null, null
    from mart_reported
    where benchmark not in (select benchmark from ref_recipes where floor_set in ('core', 'extended'))
)

select
    reported.* exclude (
        variant, is_known, printed, is_normalized, source_type, verified_at, published_at, is_current, n_values,
        held_back, params, line, score
    ),
    floor_set,
    source_type as source_kind,
    published_at::timestamp as date,
    if(is_normalized, null, score) as score,
    if(is_normalized, score, null) as own_normalized,
    coalesce(
        nullif(stderr, 0),
        if(kinds.kind = 'binary' and variant is null and not is_normalized and benchmark <> 'truthfulqa',
            derived_stderr(score, n_items), null)
    ) as stderr_used,
    recipes.shots as protocol_shots,
    nullif(concat_ws(
        ', ',
        if(variant is null, null, 'the variant ' || label),
        if(reported.metric in ('acc', 'acc_norm') and recipes.metric in ('acc', 'acc_norm'),
            nullif(reported.metric, recipes.metric) || ' in place of ' || recipes.metric, null),
        if(reported.shots = 'few-shot' and recipes.shots = 0, 'few-shot in place of 0-shot', null)
    ), '') as departure
from mart_reported as reported
inner join recipes using (benchmark)
left join ref_metrics as kinds on kinds.metric = recipes.metric
where is_current and held_back is null
