-- One row per board, entry and benchmark: the chosen score off its chance floor, and whether it counts.
--
-- per: entry
with offered as not materialized (
    select
        shown.* replace (floor_of(chance, own_chance) as chance), scores.* exclude (benchmark),
        if(needs_command, recipe_preference, preference) as place
    from int_choice as scores
    inner join int_column as shown on recipe_set = floor_set and shown.benchmark = scores.benchmark
    where if(fixed_shots is null, if(needs_command, run_id is not null, is_chosen), n_shot = fixed_shots)
        and if(run_id is null, takes_reported, takes_runs)
        and entry_id not in (select unnest(request.left_out) from request)
),

picked as not materialized (
    from offered natural semi join (select board, entry_id, benchmark, min(place) as place from offered group by all)
),

-- Rows that were all cut short may be ranked among themselves, on the items that most of each column is on.
-- That looks across entries, but only a command asks for it, and never a build whose scores are kept.
usual_extents as (
    select board, benchmark, extent as usual_extent
    from picked
    where counts_alike_parts and has_all
    group by board, benchmark, extent
    qualify row_number() over (partition by board, benchmark order by count(*) desc, max(n_samples) desc, extent) = 1
),

chosen as (
    select
        *, if(counts_alike_parts, has_all and extent is not distinct from usual_extent, is_complete) as has_items,
        chance is not null and has_items as is_countable
    from picked
    left join usual_extents using (board, benchmark)
),

-- RULER has a column for each length of context, and the length is its metric.
longer as (
    select board, entry_id, benchmark, true as is_longer
    from chosen
    where counts_one_length and is_countable and try_cast(metric as bigint) is not null
    qualify row_number() over (
        partition by board, entry_id, rtrim(benchmark, '0123456789') order by try_cast(metric as bigint)
    ) > 1
),

families as (
    select
        board, entry_id, part_of, bool_or(counts_only_alone) and are_few(list(benchmark)) as has_few_parts
    from chosen
    where part_of is not null and is_countable
    group by board, entry_id, part_of
),

judged as (
    select
        chosen.*,
        case
            when unit = 'perplexity' or is_falling then 'lower_is_better'
            when unit <> 'percent' then 'not_percent'
            when not has_items then 'partial'
            when is_of_something_else(if(needs_command, departures, column_changes)) then 'other_measure'
            when needs_command and is_contradicted then 'contradicted'  -- by its own run's samples
            when has_whole or (counts_only_alone and not has_few_parts) then 'subtask'  -- a group counts once
            when is_longer then 'second_measure'
        end as unfit,
        if(chance is null and unfit is distinct from 'lower_is_better', 'no_floor', unfit) as uncountable,
        -- The plain mean needs no floor, so there a group stands for its tasks even if only they have one.
        unfit is null and is_falling is not null
            and (is_whole_a_share is null or (chance is not null and not is_whole_a_share)) as is_share
    from chosen
    left join (
        select
            board, entry_id, benchmark as part_of, is_countable as has_whole,
            has_items and unit = 'percent' as is_whole_a_share
        from chosen
    ) using (board, entry_id, part_of)
    left join families using (board, entry_id, part_of)
    left join longer using (board, entry_id, benchmark)
    -- A few tasks of a group have their own columns, so the partial group is not shown.
    where has_items or (board, entry_id, if(counts_only_alone, benchmark, coalesce(part_of, benchmark))) not in (
        select (board, entry_id, part_of) from families where has_few_parts
    )
),

strict as (  -- where enough scores are reproducible to rank the entry, the others stay out of its average
    select board, entry_id, true as is_strict
    from judged
    where needs_command and uncountable is null and is_reproducible
    group by board, entry_id
    having count(*) >= min(min_benchmarks)
)

select
    board, entry_id, benchmark, floor_set, preference, run_id, chance, category, is_reproducible, min_benchmarks,
    part_of as parent_benchmark, seed_scores, raw_score(score, own_normalized, chance) as score, stderr_used,
    normalized_score(own_normalized, unit, judged.score, chance, clamp) as normalized,
    normalized_error(own_stderr, unit, stderr_used, chance) as normalized_stderr,
    coalesce(uncountable, if(is_strict and not is_reproducible, 'not_reproducible', null)) as reason_code,
    reason_code is null and may_count as counted,
    is_share and may_count and (is_reproducible or is_strict is null) as in_raw_avg
from judged
left join strict using (board, entry_id)
