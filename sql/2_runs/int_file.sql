-- One row per run and samples log that isn't excluded, with what it and its submission say of its name.
-- pipeline/marts/python/names.py makes int_file_name of it.
with files as (
    select source_file, run_id, model, model_source, checkpoint, arguments, model_sha, headings, kind, tool
    from stg_run
    union all by name
    select source_file, model, model_source, checkpoint, arguments, tool from stg_log
)

select
    row_number() over () as file_no,
    source_file,
    coalesce(submitted.model, files.model) as name,
    if(submitted.model is null, model_source, 'submission') as model_source,
    coalesce(submitted.checkpoint, files.checkpoint) as checkpoint,
    arguments, model_sha, headings, split_by, split_by_file, paths, paths_file,
    coalesce(is_model_nearer, false) as is_model_nearer,
    coalesce(kind <> 'typed', false) as uses_file_name,
    tool,
    run_id,
    if(files.model_source = 'file', files.model, null) as own_model,
    files.checkpoint as own_checkpoint
from files
left join int_submitted as submitted using (source_file)
where submitted.excluded_by is null
-- Of the copies of an OpenCompass run, its latest summary stands for it.
qualify run_id is null or row_number() over (
    partition by run_id
    order by contains(source_file, '.json'), regexp_extract(parse_filename(source_file), '\d+_\d+') desc, source_file
) = 1
