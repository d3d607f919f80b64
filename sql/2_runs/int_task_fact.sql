-- One row per task or benchmark in use that tasks.csv says something about. The first line to give a fact wins.
with tasks as (
    select task from dim_spelling
    union select lower(task) from stg_log
    union select benchmark from int_listed_recipe
)

select
    tasks.task,
    flatten(list(tags order by line) filter (tags is not null)) as tags,
    arg_min(family, line) as family,
    arg_min(openllm_shots, line) as openllm_shots,
    arg_min(placeholder, line) as placeholder,
    arg_min(pinned_shots, line) as pinned_shots,
    arg_min(is_share, line) as is_share,
    arg_min(metric, line) as metric,
    arg_min(filters, line) as filters,
    arg_min(unlabelled_split, line) as unlabelled_split,
    arg_min(min_fewshot_version, line) as min_fewshot_version
from tasks
inner join ref_tasks on tasks.task glob ref_tasks.task
group by tasks.task
