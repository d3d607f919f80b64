-- One row per number that another tool wrote, in a file that isn't excluded.
--
-- built_as: view
with numbers as (
    -- An OpenCompass run has several copies of a number, and each knows something that the others don't.
    select * replace (
        max(method) over copies as method, max(version) over copies as version, max(parent) over copies as parent,
        max(n_samples) over copies as n_samples
    )
    from stg_tool_number
    anti join (from int_submitted where excluded_by is not null) using (source_file)
    window copies as (partition by run_id, task, metric)
)

select *, hash(tool, task, name, metric, method, role, parent, is_repeated, is_percent) as spelling_id
from numbers
