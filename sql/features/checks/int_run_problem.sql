-- One row per problem that only shows once runs are joined to their submissions and to each other.
with excluded as (
    select source_file, 'info' as severity, 'excluded' as code, 'set aside by `exclude` in ' || excluded_by || '.'
        as message
    from int_submitted
    where excluded_by in (select source_file from stg_submission)
    union all
    select source_file, 'info', 'summary_table',
        'is probably a summary of results such as ' || excluded_by || ', so it is not read. To read it, give its own '
        || 'path, or in a workspace put it in a folder of its own.'
    from int_submitted
    where excluded_by not in (select source_file from stg_submission)
),

unused_submissions as (
    select source_file, 'warning', 'empty_submission',
        'describes no results and types no scores. Put the results file beside it.'
    from stg_submission
    where folder not in (
        select unnest([array_to_string(parts[:depth], '/') for depth in range(len(parts))])
        from (
            select distinct string_split(folder_of(source_file) || '/', '/') as parts
            from int_submitted
            where excluded_by is not null
                or source_file in (select source_file from stg_run union all select source_file from stg_log)
        )
    )
),

versions as (
    select source_file, 'warning', 'harness_version',
        format('was written by harness {}, but is submitted as {}.', harness_version, harness_commit)
    from int_run
    where harness_commit like '%.%' and ltrim(harness_commit, 'v') <> harness_version
),

faults as (
    select source_file, 'error', 'invalid_score', concat_ws(' ', task, metric, case fault_code
        when 'unlabelled_split'
            then 'is invalid: harness 0.4.0 scored it on a test split that has no labels. Run it again.'
        when 'out_of_range' then format('is {}, expected 0 to 100. Check the number and its metric.', value)
        when 'not_a_fraction' then format(
            'is {}, expected 0 to 1. Is it a percentage? If the task writes it so, set `scale` in {}.', value,
            if(tool = 'lm_eval', 'recipes.csv', 'tool_metrics.csv'))
        when 'not_a_percentage' then format('is {}, which looks like a fraction. Type it in percent.', value)
    end)
    from int_fault
    where fault_code <> 'placeholder'
),

placeholders as (
    select source_file, 'info', 'placeholder',
        format('{} has {:g} for {}{}, which the harness writes in place of a score.', min(task), arg_min(value, task),
            arg_min(metric, (task, metric)), if(count(*) > 1, format(' (and {} more like it)', count(*) - 1), ''))
    from int_fault
    where fault_code = 'placeholder'
    group by source_file
),

of_scores as (
    select source_file, severity, code, message
    from int_score_problem
    where not is_scoreless or source_file not in (  -- an error may have said why
        select source_file from faults union all select source_file from stg_problem where severity = 'error'
    )
),

integrity as (
    select source_file, 'warning', code,
        min(seen) || if(sum(n_seen) > 1, format(' (and {} more like it)', sum(n_seen) - 1), '') || '. '
        || case
            when code = 'integrity_duplicate' then 'If they are one model, add an alias to models.csv.'
            when code = 'integrity_size' or min(tool) = 'opencompass'
                then 'The run may have used a subset or another version of the data.'
            when code = 'integrity_samples' then 'Check that the log is of this run, and that neither was edited.'
            else 'Check that the numbers are as the tool wrote them.'
        end
    from int_integrity
    inner join int_run using (run_id)
    group by source_file, code
),

conflicts as (
    select arg_min(source_file, (benchmark, preference, source_file)), 'warning', 'conflicting_runs',
        format(
            '{} has runs of {} on one protocol that are over three standard errors apart, so {}',
            full_name(model, checkpoint), array_to_string(benchmark_names(benchmark, floor_set), ', '),
            if(entry_id in (select entry_id from int_difference),
                'they are of different things, which `--split-by` sets apart, or one is broken.',
                'one is probably broken. See `floorboard explain`, and exclude it.')
        )
    from fct_score
    where is_conflicting
    group by entry_id, model, checkpoint
),

short_logs as (
    select source_file, 'warning', 'incomplete_log',
        format('has {} of its run''s {} items, so it verifies nothing. Copy the whole log.', min(n_items),
            max(run_items))
    from (
        from fct_item_total  -- a metric may be of only some items, as a category's is
        qualify max(n_items) over (partition by source_file, logged_filter) < run_items and is_verified is null
    )
    group by source_file
),

lone_logs as (
    select source_file, 'info', 'log_without_run',
        'has no results file beside it, so its items are kept but give no score.'
    from dim_log
    where run_id is null
)

from excluded
union from unused_submissions
union from versions
union from faults
union from placeholders
union from of_scores
union from integrity
union from conflicts
union from short_logs
union from lone_logs
