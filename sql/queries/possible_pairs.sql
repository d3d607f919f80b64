-- Every score of each entry of $2 (a), beside every score of the same benchmark of the entry in that place of $1 (b).
-- $3 and $4 keep a and b to those shots.
--
-- has_same_items: What a gate asks: a part never answers for the whole, even where their items can be paired.
-- protocol_changes: The settings in which the two differ, so that they don't measure the same thing.
-- version_changes: The versions in which they differ, which may or may not have moved the score.
select
    a.entry_id, b.benchmark, a, b,
    coalesce(list_has_all(a.tasks, b.tasks), true) as has_all_tasks,
    (a.is_complete and b.is_complete) or (
        (a.extent = b.extent or (a.n_items = b.n_items and a.run_id is not null and b.run_id is not null))
        and (has_all_tasks or list_has_all(b.tasks, a.tasks))
    ) is true as has_same_extent,
    has_same_extent and (a.is_complete or not b.is_complete)
        and not falls_short(a.n_samples, b.n_samples) and not falls_short(b.n_samples, a.n_samples) as has_same_items,
    [it for it in differences(a.protocol, b.protocol) if it.setting <> 'shots' or $3 is not distinct from $4]
        as protocol_changes,
    if(a.tool <> b.tool, [], codes([
        [
            {setting: 'task_version', a: format('{:g}', it.a), b: format('{:g}', it.b)}
            for it in changes(a.versions, b.versions)
        ][1],
        case
            when a.tool_version is distinct from b.tool_version
                and (a.tool_version is not null or a.source_kind = 'results')
                and (b.tool_version is not null or b.source_kind = 'results')
                then {setting: version_name(coalesce(a.tool, b.tool)), a: coalesce(a.tool_version, 'unrecorded'),
                    b: coalesce(b.tool_version, 'unrecorded')}
            when coalesce(a.tool_version, b.tool_version) is null
                and a.harness_commit[:7] <> b.harness_commit[:7]
                then {setting: 'harness', a: a.harness_commit[:7], b: b.harness_commit[:7]}
        end
    ])) as version_changes,
    normalize_points(1, b.chance) as slope
from (from compared_scores where $3::int is null or n_shot = $3) as a
inner join (select distinct unnest($2::varchar[]) as first_id, unnest($1::varchar[]) as second_id) on first_id = a.entry_id
inner join (from compared_scores where $4::int is null or n_shot = $4) as b
    on b.entry_id = second_id and a.family = b.family
