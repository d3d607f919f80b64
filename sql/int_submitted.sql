-- One row per file below a submission.toml. For each key, the nearest file that gives it wins.
with files as (
    select source_file, string_split(source_file, '/') as parts
    from (
        select source_file from stg_run
        union
        select source_file from stg_log
        union
        select source_file from stg_problem
    )
    where exists (from stg_submission)
),

folders as (
    select
        source_file,
        parts[-1] as file_name,
        unnest([array_to_string(parts[:depth], '/') for depth in range(len(parts))]) as folder
    from files
),

submissions as (
    select *, row_number() over (order by length(folder), source_file desc) as nearness
    from stg_submission
),

applying as (
    select
        folders.source_file,
        submissions.* exclude (source_file),
        submissions.source_file as submission_file,
        ltrim(folders.source_file[length(folder) + 1:], '/') as path_below,
        folders.source_file <> submissions.source_file and len([
            1 for pattern in string_split(regexp_replace(submissions."exclude", '(?m)^\./|/$', '', 'g'), chr(10))
            if path_below glob pattern or path_below glob pattern || '/*' or file_name glob pattern
        ]) > 0 as is_excluded
    from folders
    inner join submissions using (folder)
)

-- arg_max passes over nulls, so each key comes from the nearest file that has it.
select
    source_file,
    arg_max(submission_file, nearness) as submission_file,
    arg_max(submission_file, nearness) filter (is_excluded) as excluded_by,
    arg_max(model, nearness) as model,
    arg_max(checkpoint, nearness) as checkpoint,
    arg_max(architecture, nearness) as architecture,
    arg_max(params, nearness) as params,
    arg_max(command, nearness) as command,
    arg_max(harness_commit, nearness) as harness_commit,
    arg_max(harness_repo, nearness) as harness_repo,
    arg_max(source, nearness) as source_url,
    arg_max(date, nearness) as date
from applying
group by source_file
