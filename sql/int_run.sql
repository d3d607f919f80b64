-- One row per run that isn't excluded, with its submission and aliases applied.
select
    runs.* exclude (model, checkpoint, params, run_at, named_at, model_source),
    coalesce(int_alias.model, submitted.model, runs.model) as model,
    nullif(coalesce(submitted.checkpoint, runs.checkpoint), 'main') as checkpoint,
    coalesce(submitted.model, runs.model) as unaliased_model,
    if(submitted.model is null, runs.model_source, 'submission') as model_source,
    if(runs.model_source = 'file', runs.model, null) as own_model,
    submitted.submission_file,
    submitted.architecture,
    submitted.params as submitted_params,
    runs.params as recorded_params,
    submitted.command,
    -- A dev version stands for many commits, and git_hash is of whatever repository the run started in.
    coalesce(submitted.harness_commit, nullif(regexp_extract(runs.harness_version, '^\d+(\.\d+)+$'), ''))
        as harness_commit,
    submitted.harness_repo,
    submitted.source_url,
    coalesce(runs.run_at, submitted.date, runs.named_at) as date
from stg_run as runs
left join int_submitted as submitted using (source_file)
left join int_alias on int_alias.alias = lower(coalesce(submitted.model, runs.model))
where submitted.excluded_by is null
