-- One row per candidate score, chosen or not. A run gives one for each floor set, as their recipes differ.
--
-- key: score_id
-- references: entry_id -> dim_entry, run_id -> dim_run
-- score_id: An id for the row.
-- floor_set: The set whose recipe made the score; extra where there is no recipe.
-- incomplete: Why the score is only partial; null where it is complete.
-- date: When it ran, or was published.
-- reason: Why it was not chosen, or is only partial.
-- is_whole: Whether the score is on all of the benchmark, as is_complete in mart_benchmark.
-- is_conflicting: Whether runs on this same protocol are over three standard errors apart.
-- is_in_mean: Whether it is one seed of a mean that another row holds.
-- other_files: The other files that some of its members or seeds are from; null where all are from
--     source_file.
with lenders as (
    select borrower_id as run_id, floor_set, benchmark, list(distinct source_file order by source_file) as other_files
    from int_borrowed
    inner join dim_run using (run_id)
    group by all
),

described as (
    select
        run_id as source_id, floor_set, benchmark, if(n_seeds is null, own.stderr, mean.stderr) as stderr, metric,
        filter, n_samples, is_verified and n_seeds is null as is_verified,
        shots_used || '-shot' as shots, kind as source_kind, source_url,
        task, n_found, n_parts, protocol_metric, protocol_filter, protocol_shots, item_limit,
        variant as label, combine, coalesce(mean.scores, member_scores) as member_scores, tool, prompt_hash,
        coalesce(mean.other_files, if(has_borrowed, lenders.other_files, null)) as other_files,
        run_id in (select run_id from int_fitted_size) as looks_cut,
        coalesce(known.n_items, protocols.n_items) as n_items
    from int_benchmark_score as own
    inner join dim_run using (run_id)
    left join int_seed_mean as mean using (run_id, floor_set, benchmark)
    left join lenders using (run_id, floor_set, benchmark)
    left join (select task, n_items from int_known_task) as known using (task)
    left join (select floor_set, benchmark, n_items from int_protocol) as protocols using (floor_set, benchmark)
    union all by name
    select
        -reported_id as source_id, floor_set, scores.benchmark, label, scores.stderr, scores.metric,
        false as is_verified, shots, source_type as source_kind, source_url,
        protocol_metric, protocol_shots, scores.tool
    from int_published_score as scores
    inner join mart_reported using (reported_id)
),

choices as (
    select
        own.*,
        coalesce(own.run_id, -own.reported_id) as source_id,
        seeds.run_id is not null as is_in_mean,
        case
            when own.is_contradicted > best.is_contradicted then 'samples'
            when own.is_reproducible < best.is_reproducible then 'reproducible'
            when 'tool' in own.protocol_codes and 'tool' not in best.protocol_codes then 'tool'
            when own.has_row_shots < best.has_row_shots then 'shots'
            when own.on_protocol is distinct from best.on_protocol then 'protocol'
            when own.variant_no is distinct from best.variant_no then 'variant'
            when own.n_seeds is null and best.n_seeds is not null then 'seeds'
            when own.date is distinct from best.date then 'date'
            when own.source_file = best.source_file then 'place'
        end as lost_on
    from int_choice as own
    inner join (from int_choice where is_chosen) as best using (entry_id, floor_set, benchmark)
    left join (select floor_set, benchmark, unnest(other_run_ids) as run_id from int_seed_mean) as seeds
        on (seeds.run_id, seeds.floor_set, seeds.benchmark) = (own.run_id, own.floor_set, own.benchmark)
    where (own.run_id is null) = (best.run_id is null)
)

select
    hash(concat_ws(' ', source_id, floor_set, benchmark)) as score_id,
    choices.entry_id, model, checkpoint, floor_set, benchmark, part_of, label, score, unit, stderr, stderr_used,
    own_normalized, own_stderr, metric, filter, n_shot, shots, n_samples,
    case
        when n_found < n_parts then format('incomplete: {} of {} tasks', n_found, n_parts)
        when is_complete then null
        when item_limit is not null and tool = 'lm_eval' then 'partial run: cut by --limit'
        when n_samples is null then 'partial run: only some of its items'
        else 'partial run: ' || if(looks_cut, 'about ', '') || format('{:,}', n_samples)
            || if(n_items > n_samples, format(' of {:,} items', n_items), ' of its items')
    end as incomplete,
    on_protocol,
    nullif(concat_ws(
        ', ',
        if('tool' in protocol_codes, tool_name(tool) || ' in place of the harness', null),
        if('task' in protocol_codes, 'the row ' || task || ' in place of the recipe''s tasks', null),
        if('variant' in protocol_codes, 'the variant ' || label, null),
        if('metric' in protocol_codes, metric || ' in place of ' || protocol_metric, null),
        if('filter' in protocol_codes, filter || ' in place of ' || protocol_filter, null),
        if('shots' in protocol_codes, shots || ' in place of ' || protocol_shots || '-shot', null),
        if('version' in protocol_codes, 'an early version of the task, which scores in another way', null),
        if('chat_template' in protocol_codes, 'a chat template', null)
    ), '') as protocol_note,
    is_reproducible, is_verified, date, preference, is_chosen,
    case
        when not is_complete then incomplete
        when is_chosen then null
        when is_in_mean then 'it is one seed of a mean'
        when lost_on = 'samples' then 'its samples give another score'
        when lost_on = 'reproducible' then 'another run is reproducible'
        when lost_on = 'tool' then 'the harness''s own score is preferred'
        when lost_on = 'protocol' and not on_protocol then 'off protocol: ' || protocol_note
        when lost_on = 'protocol' then 'another score is known to be on protocol'
        when lost_on = 'shots' then 'another score has the shots of the rest of its row'
        when lost_on = 'variant' then 'another score is of the benchmark itself, or of a commoner variant'
        when lost_on = 'seeds' then 'a mean over several seeds, which it is no part of, is preferred'
        when lost_on = 'date' then 'another score is more recent'
        when lost_on = 'place' then 'an equally good score stands '
            || if(run_id is null, 'earlier', 'later') || ' in the file'
        else 'an equally good score comes first by path'
    end as reason,
    int_conflict.entry_id is not null as is_conflicting,
    source_kind, choices.source_file, source_url, run_id, protocol_codes, is_complete as is_whole, other_files,
    nullif(concat_ws(
        ', ', case combine when 'max' then 'best' when 'min' then 'worst' else combine end || ' of ' || n_found,
        'mean of ' || n_seeds || ' seeds'
    ), '') as combination,
    member_scores[1] as member_min, member_scores[-1] as member_max, list_stddev_samp(member_scores) as member_stddev,
    n_found, tool, prompt_hash,
    case when 'variant' in protocol_codes then label when 'task' in protocol_codes then task end as asked_as, n_seeds,
    is_in_mean, is_contradicted
from choices
inner join described using (source_id, floor_set, benchmark)
inner join int_entry using (entry_id)
left join int_conflict using (run_id, floor_set, benchmark)
