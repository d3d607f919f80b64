-- One row per entry: a model at a checkpoint.
--
-- key: entry_id
-- references: model -> dim_model
-- is_latest: Whether this is the model's latest checkpoint: one without a step, else the highest step.
-- run_flags: The flags that the entry's runs carry onto every board of runs.
with entries as (
    select entry_id, model, checkpoint, max(date) as date, bool_or(has_run) as has_run
    from (
        select entry_id, model, checkpoint, date, true as has_run from dim_run
        union all
        select entry_id, model, checkpoint, null, false from dim_log
        union all
        select entry_id, model, null, null, false from mart_reported
    )
    group by all
),

flags as (
    select entry_id, list_sort(list(distinct flag)) as run_flags
    from (
        select entry_id, code as flag from int_integrity inner join dim_run using (run_id)
        union all
        select entry_id, 'model_from_folder' from dim_run where model_source = 'folder'
    )
    group by entry_id
)

select
    entry_id,
    model,
    checkpoint,
    architecture,
    params,
    row_number() over (
        partition by model
        order by
            has_run desc,
            try_cast(regexp_extract(checkpoint, '^\D*(\d+)$', 1) as double) desc nulls first,
            date desc nulls last,
            checkpoint desc
    ) = 1 as is_latest,
    coalesce(run_flags, []) as run_flags
from entries
inner join dim_model using (model)
left join flags using (entry_id)
order by model, checkpoint
