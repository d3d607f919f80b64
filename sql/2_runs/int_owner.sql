-- One row per run and samples log that isn't excluded: whose it is, once its submission and the aliases are applied.
with files as (
    select source_file, run_id, model, checkpoint from stg_run
    union all
    select source_file, null, model, checkpoint from stg_log
)

select
    source_file,
    run_id,
    coalesce(submitted.model, files.model) as unaliased_model,
    coalesce(int_alias.model, submitted.model, files.model) as model,
    nullif(coalesce(submitted.checkpoint, files.checkpoint), 'main') as checkpoint
from files
left join int_submitted as submitted using (source_file)
left join int_alias on int_alias.alias = lower(coalesce(submitted.model, files.model))
where submitted.excluded_by is null
