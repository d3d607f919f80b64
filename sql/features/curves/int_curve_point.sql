-- One row per checkpoint, benchmark and shot count. Where a checkpoint has several scores, the curve takes the one
-- that was measured as most of its other checkpoints were.
--
-- needs: int_candidate
-- is_alike: Whether it has the protocol and the extent that most of its curve has.
-- new_versions: The tool's and the task's versions in which it differs from the point before it.
with scores as not materialized (
    select *, hash(model, benchmark, n_shot) as curve, hash(curve, protocol, extent) as way_id
    from int_candidate
    inner join (select entry_id, model, lateness from dim_entry) using (entry_id)
),

ways as (
    select
        curve, way_id, protocol, extent,
        row_number() over (
            partition by curve
            order by
                count(distinct entry_id) desc, extent nulls first, avg(preference), max(lateness) desc, protocol::varchar
        ) as way_no
    from scores
    group by curve, way_id, protocol, extent
),

judged as (
    select
        own.way_id, own.way_no, differences(own.protocol, usual.protocol) as differences,
        usual.extent is null as is_usually_complete,
        len(differences) = 0 and own.extent is not distinct from usual.extent as is_alike
    from ways as own
    inner join (from ways where way_no = 1) as usual using (curve)
),

points as (
    select score_id, curve, lateness, tool, tool_version
    from scores
    inner join judged using (way_id)
    qualify row_number() over (
        partition by entry_id, curve order by is_alike desc, is_complete desc, way_no, preference
    ) = 1
),

versions as (
    select
        score_id, tool, tool_version, task_version, lag(tool) over in_curve as last_tool,
        lag(tool_version) over in_curve as last_tool_version, lag(task_version) over in_curve as last_task_version
    from points
    left join (select score_id, max(version) as task_version from int_candidate_task group by score_id) using (score_id)
    window in_curve as (partition by curve order by lateness)
),

changed as (
    select score_id, if(tool is distinct from last_tool, [], changes(
        map {version_name(tool): tool_version, 'task_version': format('{:g}', task_version)},
        map {version_name(tool): last_tool_version, 'task_version': format('{:g}', last_task_version)}
    )) as new_versions
    from versions
)

select
    score_id, entry_id, model, benchmark, n_shot, floor_set, run_id, source_file, position, variant, metric, filter, unit,
    lower_is_better, score, stderr_used, chance, normalized, normalized_stderr, n_seeds, seed_scores, part, can_count,
    is_subtask, is_complete, incomplete, is_usually_complete, is_alike, differences, new_versions
from scores
inner join judged using (way_id)
inner join changed using (score_id)
