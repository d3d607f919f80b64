-- One row per entry: a model at a checkpoint.
--
-- is_latest: Whether this is the model's latest checkpoint: one without a step, else the highest step.
with entries as (
    select entry_id, model, checkpoint, max(date) as date, bool_or(has_run) as has_run
    from (
        select entry_id, model, checkpoint, date, true as has_run from dim_run
        union all
        select entry_id, model, checkpoint, null, false from dim_log
        union all
        select entry_id, model, null, null, false from mart_reported
    )
    group by entry_id, model, checkpoint
)

select
    entry_id, model, checkpoint, architecture, params,
    row_number() over (
        partition by model
        order by
            has_run desc,
            try_cast(regexp_extract(checkpoint, '^\D*(\d+)$', 1) as double) desc nulls first,
            date desc nulls last,
            checkpoint desc
    ) = 1 as is_latest
from entries
inner join dim_model using (model)
