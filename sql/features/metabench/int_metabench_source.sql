-- One row per entry, metabench variant and source benchmark: its fullest and latest log, else its results row.
--
-- per: entry
with found as (
    select entry_id, task, metric, filter, source_file, logged_filter, n_items, 100 * value as raw_score, run_id
    from fct_item_total
    where task like 'metabench%' and is_verified is not false
    union all by name
    select entry_id, task, metric, filter, source_file, n_samples as n_items, score as raw_score, run_id
    from int_task_score
    inner join dim_run using (run_id)
    where task like 'metabench%'
),

named as (
    select
        *,
        regexp_extract(task, '^metabench_(arc|gsm8k|hellaswag|mmlu|truthfulqa|winogrande)(_secondary)?(_permute)?$', 1)
            as benchmark,
        if(task like '%_secondary%', 'secondary', 'primary') || if(task like '%_permute', '_permute', '') as variant
    from found
)

select entry_id, variant, benchmark, source_file, logged_filter, metric, n_items, raw_score
from named
inner join (select task, metric from int_known_task) using (task, metric)  -- those that its authors trained on
left join (select run_id, date from dim_run) using (run_id)
where benchmark <> '' and not is_lenient(filter)
qualify row_number() over (
    partition by entry_id, variant, benchmark
    order by logged_filter is null, n_items desc nulls last, date desc nulls last, source_file desc, logged_filter
) = 1
