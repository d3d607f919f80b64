-- One row per run, floor set, benchmark and protocol: the way nearest to the recipe, with its extent.
--
-- per: entry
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

ways as not materialized (
    select own.* replace (
        coalesce(member_shots, n_shot) as n_shot,
        coalesce(cut_samples, n_samples) as n_samples,
        is_cut or (n_samples is null and has_cut_member is true) as is_cut,
        is_verified or has_verified_members is true as is_verified,
        is_contradicted or ((metric, filter) in contradicted_measures) is true
            or (coalesce(other_metric, other_filter) is null and abs(score - logged_score) > 1e-4) is true
            as is_contradicted
    ),
    if(is_fallback, whole_task, variant) as asked_as, n_shot as own_shots
    from (select *, role = 'fallback' and variant is null as is_fallback from int_recipe_score) as own
    left join members
        on (members.run_id, members.group_no) = (own.run_id, own.group_no) and role <> 'member' and not is_fallback
),

placed as (
    select
        way_id, hash(run_id, floor_set, benchmark, asked_as, n_shot) as slot, metric, filter, score, filter_choice,
        has_all and not (is_fallback and whole_task = benchmark) as may_be_second,
        other_filter is not null and has_all and unit = 'percent' and not is_falling
            and (is_general_set(floor_set) or floor_set = 'catalog') as may_replace,
        row_number() over (
            partition by run_id, floor_set, benchmark
            order by
                is_fallback, not has_all, variant_no nulls first, other_metric is not null, other_filter is not null,
                n_shot is distinct from recipe_shots, is_second_best,
                n_found desc, line_order, coalesce(recipe_no, position), filter, own_shots
        ) as nearness
    from ways
),

usual as (  -- a run may also have a second variant or shot count
    from placed
    semi join (select slot, min(nearness) as nearness from placed where nearness = 1 or may_be_second group by slot)
        using (slot, nearness)
),

refiltered as (  -- which a column takes if the usual filter fails some run
    select other.way_id, slot, other.nearness, other.filter, usual.score as usual_score, true as is_refiltered
    from usual
    inner join (from placed where may_replace) as other using (slot, metric)
    where other.filter <> usual.filter and usual.filter_choice is null
    qualify other.nearness = min(other.nearness) over (partition by slot, other.filter)
),

kept as (
    select way_id, nearness, other_filters, false as is_refiltered
    from usual
    left join (select slot, list(filter order by filter) as other_filters from refiltered group by slot) using (slot)
    union all by name
    select way_id, nearness, usual_score, is_refiltered from refiltered
)

select
    hash(concat_ws(' ', run_id, floor_set, benchmark, nullif(nearness, 1))) as score_id,
    run_id, entry_id, floor_set, benchmark, subtask_of as part_of, whole_task as task, unit, metric, filter, n_shot,
    score, stderr_used, if(has_stderr, stderr_used, null) as stderr, own_normalized,
    if(stderr_used is null, null, own_stderr) as own_stderr, n_found, n_parts, has_all, n_samples, combine,
    member_scores, has_borrowed, is_contradicted, is_verified and not is_contradicted as is_verified, variant as label,
    variant_no, recipe_shots, is_reproducible, date, source_file, run_no, copy_of is not null as is_copy,
    is_refiltered, usual_score, other_filters, own_chance,
    extent_of(n_found, n_parts, is_cut, coalesce(item_limit, fitted_limit), n_samples) as extent,
    extent is null as is_complete,
    line_no, asked_as, if(has_all, prompt_hash, null) as prompt, is_outdated, setup,
    hash(line_no, tool, n_shot, asked_as, has_chat_template, prompt, is_outdated, setup) as protocol_id
from ways
inner join kept using (way_id)
inner join dim_run using (run_id)
left join (select run_id, max(n_limit) as fitted_limit from int_fitted_size group by run_id) using (run_id)
