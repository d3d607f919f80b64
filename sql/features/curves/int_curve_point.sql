-- One row per checkpoint, benchmark and shot count. Where a checkpoint has several scores, the curve takes the one
-- that was measured as most of its other checkpoints were.
--
-- needs: int_candidate
-- is_alike: Whether it has the protocol and the extent that most of its curve has.
-- new_versions: The tool's and the task's versions in which it differs from the point before it.
with scores as (
    select int_candidate.*, model, lateness, protocol::varchar as way, task_version
    from int_candidate
    left join (select score_id, max(version) as task_version from int_candidate_task group by score_id) using (score_id)
    inner join dim_entry using (entry_id)
),

ways as (
    select
        model, benchmark, n_shot, way, extent, any_value(protocol) as protocol,
        row_number() over (
            partition by model, benchmark, n_shot
            order by count(distinct entry_id) desc, extent nulls first, avg(preference), max(lateness) desc, way
        ) as way_no
    from scores
    group by model, benchmark, n_shot, way, extent
),

placed as (
    select
        scores.*,
        way_no,
        differences(scores.protocol, usual.protocol) as differences,
        usual.extent is null as is_usually_complete,
        len(differences) = 0 and scores.extent is not distinct from usual.extent as is_alike
    from scores
    inner join ways
        on (ways.model, ways.benchmark, ways.way) = (scores.model, scores.benchmark, scores.way)
        and ways.extent is not distinct from scores.extent and ways.n_shot is not distinct from scores.n_shot
    inner join (select * exclude (way_no) from ways where way_no = 1) as usual
        on (usual.model, usual.benchmark) = (scores.model, scores.benchmark)
        and usual.n_shot is not distinct from scores.n_shot
),

points as (
    from placed
    qualify row_number() over (
        partition by entry_id, benchmark, n_shot order by is_alike desc, is_complete desc, way_no, preference
    ) = 1
)

select
    *,
    if(tool is distinct from lag(tool) over curve, [], changes(
        map {version_name(tool): tool_version, 'task_version': format('{:g}', task_version)},
        map {
            version_name(tool): lag(tool_version) over curve,
            'task_version': format('{:g}', lag(task_version) over curve)
        }
    )) as new_versions
from points
window curve as (partition by model, benchmark, n_shot order by lateness)
