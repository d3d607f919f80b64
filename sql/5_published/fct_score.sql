-- One row per candidate score, chosen or not. A run gives one for each floor set, as their recipes differ.
--
-- per: entry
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
-- on_column: Whether it has the protocol that its column has on a board that needs no command.
-- column_changes: The settings in which it differs from that protocol.
-- recipe_preference: Its place among the entry's candidates on a board that needs a command.
-- is_refiltered: Whether it is a run's score by the filter that its column takes, as the usual one fails some run.
-- beside_as: The column in which it is shown, where it is a second variant, split, pass@k or length of context.
-- whole_task: The one task that it is the score of; null where it is made from members.
-- lost_on: The line of sql/4_scoring/int_choice.sql on which it lost; null where it is chosen.
-- other_files: The other files that some of its members or seeds are from; null where all are from
--     source_file.
with others as (
    select for_run as run_id, floor_set, benchmark, list(distinct source_file order by source_file) as other_files
    from (
        select borrower_id as for_run, floor_set, benchmark, run_id from int_borrowed
        semi join (select run_id as borrower_id, floor_set, benchmark from int_choice where has_borrowed)
            using (borrower_id, floor_set, benchmark)
        union all
        select run_id, floor_set, benchmark, unnest(other_run_ids) from int_seed_mean
    )
    inner join dim_run using (run_id)
    group by all
),

described as (
    select
        scores.*, protocol, recipe, kind, item_limit, runs.source_url as run_url, other_files,
        seeds.score_id is not null as is_in_mean,
        run_id in (select run_id from int_fitted_size) as looks_cut,
        coalesce(known.n_items, protocols.n_items) as n_items,
        nullif(protocol.variant, 'none') as asked_as,
        [if(code = 'variant' and label is null, 'task', code) for code in departures] as protocol_codes
    from int_choice as scores
    inner join (select protocol_id, protocol, recipe from int_protocol) using (protocol_id)
    left join (select run_id, kind, item_limit, source_url from dim_run) as runs using (run_id)
    left join others using (run_id, floor_set, benchmark)
    left join (select unnest(other_ids) as score_id from int_seed_mean) as seeds using (score_id)
    left join (select task, n_items from int_known_task) as known using (task)
    left join (select floor_set, benchmark, n_items from int_recipe) as protocols using (floor_set, benchmark)
)

select
    score_id, described.entry_id, model, checkpoint, floor_set, benchmark, part_of, label, score, unit, stderr,
    stderr_used, own_normalized, own_stderr, metric, filter, n_shot, protocol.shots as shots, n_samples,
    case
        when n_found < n_parts then format('incomplete: {} of {} tasks', n_found, n_parts)
        when is_complete then null
        when item_limit is not null and 'tool' not in protocol_codes then 'partial run: cut by --limit'
        when n_samples is null then 'partial run: only some of its items'
        else 'partial run: ' || if(looks_cut, 'about ', '') || format('{:,}', n_samples)
            || if(n_items > n_samples, format(' of {:,} items', n_items), ' of its items')
    end as incomplete,
    on_protocol,
    nullif(array_to_string([
        case code
            when 'tool' then tool_name(protocol.tool) || ' in place of the harness'
            when 'task' then 'the row ' || task || ' in place of the recipe''s tasks'
            when 'variant' then 'the variant ' || label
            when 'metric' then metric || ' in place of ' || recipe.metric
            when 'filter' then filter || ' in place of ' || recipe.filter
            when 'shots' then protocol.shots || ' in place of ' || recipe.shots
            when 'version' then 'an early version of the task, which scores in another way'
            when 'chat_template' then if(protocol.chat_template = 'on', 'a', 'no') || ' chat template'
            when 'partial_credit' then null  -- which the metric says
            when 'pass_k' then 'pass@' || protocol.pass_k
            else format('{} {} in place of {}', code, as_map(protocol)[code], as_map(recipe)[code])
        end
        for code in protocol_codes
    ], ', '), '') as protocol_note,
    is_reproducible, is_verified and (n_seeds is null or member_scores[1] = member_scores[-1]) as is_verified,
    date, preference, is_chosen,
    case
        when is_in_mean and not is_chosen then 'it is one seed of a mean'
        when not is_complete then incomplete
        when lost_on = 'samples' then 'its samples give another score'
        when lost_on = 'reproducible' then 'another run is reproducible'
        when lost_on = 'tool' then 'the harness''s own score is preferred'
        when lost_on = 'filter' then 'its column takes another filter, as this one fails some run'
        when lost_on = 'shots' then 'another score has fewer shots'
        when lost_on = 'copy' then 'it is a copy of another run'
        when lost_on = 'settings' then 'an equally good score has other settings'
        when lost_on in ('measure', 'column', 'protocol') and list_has_all(departures, column_changes)
            and not on_protocol then 'off protocol: ' || protocol_note
        when lost_on in ('measure', 'column', 'protocol') and len(column_changes) > 0
            then 'it differs from its column in ' || array_to_string(column_changes, ', ')
        when lost_on = 'column' then 'another score is known to have its column''s protocol'
        when lost_on = 'protocol' then 'another score is known to be on protocol'
        when lost_on = 'variant' then 'another score is of the benchmark itself, or of a commoner variant'
        when lost_on = 'seeds' then 'a mean over several seeds, which it is no part of, is preferred'
        when lost_on = 'date' then 'another score is more recent'
        when lost_on = 'path' then 'an equally good score comes first by path'
        when lost_on = 'place' then 'an equally good score stands '
            || if(run_id is null, 'earlier', 'later') || ' in the file'
    end as reason,
    int_conflict.score_id is not null as is_conflicting,
    coalesce(kind, source_kind) as source_kind, source_file, coalesce(run_url, source_url) as source_url, run_id,
    protocol_codes, is_complete as is_whole, other_files,
    nullif(concat_ws(
        ', ', case combine when 'max' then 'best' when 'min' then 'worst' else combine end || ' of ' || n_found,
        'mean of ' || n_seeds || ' seeds'
    ), '') as combination,
    member_scores[1] as member_min, member_scores[-1] as member_max, list_stddev_samp(member_scores) as member_stddev,
    n_found, protocol.tool as tool, protocol.prompt as prompt_hash, asked_as, n_seeds, is_in_mean, is_contradicted,
    protocol, extent, has_all is not false as has_all, on_column, column_changes, recipe_preference,
    is_refiltered is true as is_refiltered, lost_on, seed_scores,
    if(has_all and not (is_in_mean or is_replaced), lower(beside_name(benchmark, protocol, column_changes)), null)
        as beside_as,
    task as whole_task, own_chance
from described
inner join (select entry_id, model, checkpoint from int_entry) using (entry_id)
left join int_conflict using (score_id)
