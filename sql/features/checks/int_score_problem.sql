-- One row per doubt about an entry's own scores: a task or a run that gives none, or a task's version.
--
-- per: entry
with unscored_tasks as (
    select run_id, part_of as benchmark, min(task) as task, string_agg(distinct metric, ', ' order by metric) as metrics
    from (from int_task_score where is_known and not is_extra)
    anti join (select run_id, benchmark as part_of from int_benchmark_score) using (run_id, part_of)
    group by run_id, part_of
    having count(fault_code) = 0
),

unscored as (
    select entry_id, source_file, 'warning' as severity, 'no_score' as code, false as is_scoreless,
        format('{} has only {}, where {} is scored by {}, so it is on no board. Its numbers are in all_metrics.',
            task, metrics, benchmark, metric) as message
    from unscored_tasks
    inner join (from int_recipe where is_default) using (benchmark)
    inner join int_run using (run_id)
),

scoreless as (
    select entry_id, source_file, 'warning', 'no_score', true,
        if(kind = 'console', format('table {} ', run_no), '') || 'has no score that can be used, so it gives no row.'
    from int_run
    anti join (select run_id from int_benchmark_score union all select run_id from unscored_tasks) using (run_id)
),

task_versions as (
    select entry_id, source_file, 'warning', 'task_version', false,
        format(
            'has few-shot {} below task version {:g}, whose stray space ruins scores: '
            || 'not comparable with later versions.',
            coalesce(part_of, task), min_fewshot_version
        )
    from int_task_score
    inner join (select task, min_fewshot_version from int_known_task where min_fewshot_version is not null) using (task)
    inner join int_run using (run_id)
    where n_shot > 0 and try_cast(version as double) < min_fewshot_version
    union all
    select entry_id, max(source_file), 'warning', 'task_version', false,
        format('{} has runs of {} at task versions {} and {}, which are not comparable.', model, task, min(version),
            max(version))
    from int_task_score
    inner join int_run using (run_id)
    where parent is null and not is_group and try_cast(version as double) is not null
    group by entry_id, model, task, n_shot
    having min(version) <> max(version)
)

from unscored
union all from scoreless
union all from task_versions
