-- One row per task or benchmark in use or in recipes.csv, with what that and tasks.csv say of it.
-- In tasks.csv, the first line to give a fact wins.
--
-- is_known: Whether recipes.csv names the task.
-- is_general: Whether a recipe of a general set does.
with recipes as (
    select *, role <> 'member' and bool_or(role = 'member') over (partition by floor_set, benchmark) as is_group
    from int_listed_recipe
),

from_recipes as (
    select
        task,
        arg_min(benchmark, (not is_general, line)) as benchmark,
        arg_min(n_items, line) as n_items,
        arg_min(shots, line) filter (is_general) as default_shots,
        arg_min(kind, line) as metric_kind,
        bool_or(is_general) as is_general,
        bool_or(is_group) as is_group,
        bool_and(role = 'member') as is_member
    from recipes
    left join (select metric, kind from ref_metrics) using (metric)
    group by task
),

tasks as (
    select task from dim_spelling
    union select lower(task) from stg_log
    union select unnest([task, benchmark]) from int_listed_recipe
),

facts as (
    select
        tasks.task,
        flatten(list(tags order by line) filter (tags is not null)) as tags,
        arg_min(columns([
            'family', 'openllm_shots', 'pinned_shots', 'placeholder', 'is_share', 'metric', 'filters',
            'unlabelled_split', 'min_fewshot_version'
        ]), line)
    from tasks
    inner join ref_tasks on tasks.task glob ref_tasks.task
    group by tasks.task
)

select *, from_recipes.task is not null as is_known from from_recipes full join facts using (task)
