-- One row per file and submission.toml above it.
--
-- needs: stg_submission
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
    select source_file, unnest([array_to_string(parts[:depth], '/') for depth in range(len(parts))]) as folder
    from files
),

submissions as (
    select *, row_number() over (order by length(folder), source_file desc) as nearness
    from stg_submission
)

select
    folders.source_file,
    submissions.source_file as submission_file,
    ltrim(folders.source_file[length(folder) + 1:], '/') as path_below,
    submissions.* exclude (source_file)
from folders
inner join submissions using (folder)
