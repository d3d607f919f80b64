-- One row per run that has a command, with all that the command is compared against.
with names_of_task as (
    select task, list(distinct benchmark) as names from ref_recipes group by task
    union all
    select benchmark, list(distinct task) from ref_recipes where role <> 'member' group by benchmark
),

tasks as (
    select distinct
        run_id,
        task,
        [task, written_task, parent, root] || coalesce(string_split(tags, ','), []) || coalesce(related.names, [])
            as names,
        n_shot,
        known.default_shots,
        is_known,
        int_number.is_group or (is_known_group and not is_typed) as is_group
    from int_number
    left join int_known_task as known using (task)
    left join (select task, list_sort(flatten(list(names))) as names from names_of_task group by task) as related
        using (task)
    where run_id in (select run_id from int_run where command is not null)
)

select
    run_id,
    source_file,
    command,
    unaliased_model,
    checkpoint,
    own_model,
    backend,
    model_args,
    settings,
    has_chat_template,
    coalesce(listed.tasks, []) as tasks
from int_run
left join (select run_id, list(tasks order by task, n_shot) as tasks from tasks group by run_id) as listed
    using (run_id)
where command is not null
