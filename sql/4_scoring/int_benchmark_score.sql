-- One row per run, floor set and benchmark: the way nearest to the recipe, with its protocol and extent.
-- Scores of one `contest` measure the very same thing.
with members as (  -- which record a group's shots and items more truly than its own row
    select
        run_id, group_no, max(n_shot) as member_shots, bool_or(is_cut) as has_cut_member,
        max(n_samples) filter (is_cut and has_all) as cut_samples,
        bool_or(is_verified and has_all and other_metric is null) as has_verified_members,
        list((metric, filter)) filter (is_contradicted) as contradicted_measures,
        min(score) filter (
            is_verified and has_all and coalesce(other_metric, other_filter, combine) is null
            and floor_set <> 'catalog'  -- which may not know their weights
        ) as logged_score
    from int_recipe_score
    where role = 'member'
    group by run_id, group_no
),

nearest as (
    select ways.* replace (
        coalesce(member_shots, n_shot) as n_shot,
        coalesce(cut_samples, n_samples) as n_samples,
        is_cut or (n_samples is null and has_cut_member is true) as is_cut,
        is_verified or has_verified_members is true as is_verified,
        is_contradicted or ((metric, filter) in contradicted_measures) is true
            or (coalesce(other_metric, other_filter) is null and abs(score - logged_score) > 1e-4) is true
            as is_contradicted
    )
    from (select *, role = 'fallback' and variant is null as is_fallback from int_recipe_score) as ways
    left join members
        on (members.run_id, members.group_no) = (ways.run_id, ways.group_no) and role <> 'member' and not is_fallback
    qualify row_number() over (
        partition by ways.run_id, floor_set, benchmark
        order by
            is_fallback, not has_all, variant_no nulls first, other_metric is not null, other_filter is not null,
            coalesce(member_shots, ways.n_shot) is distinct from recipe_shots, is_second_best,
            n_found desc, line_order, coalesce(recipe_no, position), filter, ways.n_shot
    ) = 1
)

select
    run_id, entry_id, floor_set, benchmark, subtask_of as part_of, whole_task as task, unit, metric, filter, n_shot,
    score, stderr_used, if(has_stderr, stderr_used, null) as stderr, own_normalized,
    if(stderr_used is null, null, own_stderr) as own_stderr, n_found, n_parts, n_samples, combine, member_scores,
    has_borrowed, is_contradicted, is_verified and not is_contradicted as is_verified, variant as label, variant_no,
    recipe, recipe_shots, is_reproducible, date, source_file, run_no,
    protocol_of(
        tool, n_shot || '-shot', metric, filter, if(is_fallback, whole_task, variant), has_chat_template,
        prompt := prompt_hash, is_early := is_outdated
    ) as protocol,
    extent_of(n_found, n_parts, is_cut, item_limit, n_samples) as extent,
    extent is null as is_complete,
    hash(entry_id, floor_set, benchmark, protocol_key(protocol, recipe.shots), extent) as contest
from nearest
inner join dim_run using (run_id)
