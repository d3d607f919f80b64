-- One row per file below a submission.toml. For each key, the nearest file that gives it wins,
-- as arg_max passes over nulls.
--
-- needs: stg_submission
select
    source_file,
    arg_max(submission_file, nearness) as submission_file,
    arg_max(submission_file, nearness) filter (int_exclusion.source_file is not null) as excluded_by,
    arg_max(model, nearness) as model,
    arg_max(checkpoint, nearness) as checkpoint,
    arg_max(architecture, nearness) as architecture,
    arg_max(params, nearness) as params,
    arg_max(command, nearness) as command,
    arg_max(harness_commit, nearness) as harness_commit,
    arg_max(harness_repo, nearness) as harness_repo,
    arg_max(source, nearness) as source_url,
    arg_max(date, nearness) as date,
    arg_max(submission_file, nearness) filter (architecture is not null) as architecture_file,
    arg_max(split_by, nearness) as split_by,
    arg_max(submission_file, nearness) filter (split_by is not null) as split_by_file,
    arg_max(paths, nearness) as paths,
    arg_max(submission_file, nearness) filter (paths is not null) as paths_file,
    max(nearness) filter (model is not null) > max(nearness) filter (paths is not null) as is_model_nearer
from int_below
left join int_exclusion using (source_file, submission_file)
group by source_file
