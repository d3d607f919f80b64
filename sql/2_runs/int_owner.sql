-- One row per run and samples log that isn't excluded: the model and checkpoint that it is of.
--
-- written_model: The name in its submission or the file, which a command is compared with.
-- own_model: The name in the file, where it has one. own_name is the model that this stands for.
with named as (
    select
        source_file, run_id, written.model_source, names.model, files.name as written_model, own_model,
        own.model as own_name, model_sha,
        coalesce(names.step, own.step) as step,
        nullif(written.checkpoint, 'main') as said,
        case
            when said is distinct from nullif(own_checkpoint, 'main') and names.step is null then said
            when said is null or contains(coalesce(names.step, own.step), said) then coalesce(names.step, own.step)
            else concat_ws('+', coalesce(names.step, own.step), said)
        end as written_checkpoint
    from int_file as files
    inner join int_file_name as written using (file_no)
    inner join int_model_name as names on names.name = written.name
    left join int_model_name as own on own.name = own_model
),

main_commits as (
    select distinct model, model_sha[:7] as short_sha, true as is_main
    from named
    where written_checkpoint is null and model_sha is not null
)

select
    source_file, run_id, model_source, named.model, written_model, own_model, own_name, written_checkpoint,
    -- A revision that is the same commit as main is not another checkpoint.
    if(is_main and step is null, null, written_checkpoint) as checkpoint
from named
left join main_commits on main_commits.model = named.model and short_sha = coalesce(model_sha, written_checkpoint)[:7]
