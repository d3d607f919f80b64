-- One row per run of the harness that has a command, with all that the command is compared against.
with names_of_task as (
    select task, list(distinct benchmark) as names from int_listed_recipe group by task
    union all
    select benchmark, list(distinct task) from int_listed_recipe where role <> 'member' group by benchmark
),

tasks as (
    select distinct
        run_id,
        task,
        [task, written_task, parent, root, part_of || '_' || replace(root, ' ', '_')]
            || coalesce(string_split(numbers.tags, ','), [])
            || coalesce(related.names, []) || coalesce(known.tags, []) || coalesce(listed.tags, []) as names,
        n_shot,
        known.default_shots,
        known.openllm_shots,
        coalesce(known.pinned_shots, listed.pinned_shots) as pinned_shots,
        known.family,
        spellings.is_known,
        spellings.is_group or (is_known_group and not is_typed) as is_group
    from int_measurement as numbers
    inner join int_spelling as spellings using (spelling_id)
    left join int_known_task as known using (task)
    left join (select task, tags, pinned_shots from int_catalog_task) as listed using (task)
    left join (select task, list_sort(flatten(list(names))) as names from names_of_task group by task) as related
        using (task)
    where run_id in (select run_id from int_run where command is not null)
)

select
    run_id,
    source_file,
    command,
    written_model,
    written_checkpoint,
    own_model,
    backend,
    model_args,
    settings,
    has_chat_template,
    coalesce(listed.tasks, []) as tasks
from int_run
left join (select run_id, list(tasks order by task, n_shot) as tasks from tasks group by run_id) as listed
    using (run_id)
where command is not null and tool = 'lm_eval'
