-- One row per board, entry and benchmark: the chosen score off its chance floor, and whether it counts.
with chosen as (
    select shown.*, scores.* exclude (benchmark), chance is not null and is_complete as is_countable
    from int_choice as scores
    inner join int_column as shown on recipe_set = floor_set and shown.benchmark = scores.benchmark
    where if(fixed_shots is null, is_chosen, n_shot = fixed_shots)
        and if(run_id is null, takes_reported, takes_runs)
        and entry_id not in (select unnest(request.left_out) from request)
    qualify row_number() over (partition by board, entry_id, scores.benchmark order by preference) = 1
),

families as (
    select
        board, entry_id, part_of, count(*) as n_shown,
        bool_or(counts_only_alone) and n_shown = 1 as has_lone_part
    from chosen
    where part_of is not null and is_countable
    group by board, entry_id, part_of
),

judged as (
    select
        chosen.*,
        case
            when unit = 'perplexity' or is_falling then 'lower_is_better'
            when chance is null then 'no_floor'
            when unit <> 'percent' then 'not_percent'
            when not is_complete then 'partial'
            when needs_command and is_contradicted then 'contradicted'  -- by its own run's samples
            when has_whole or (counts_only_alone and n_shown > 1) then 'subtask'  -- a group counts once
        end as uncountable,
        -- Where enough scores are reproducible to rank the entry, the others stay out of its average.
        needs_command and count(*) filter (uncountable is null and is_reproducible) over (partition by board, entry_id)
            >= min_benchmarks as is_strict
    from chosen
    left join (select board, entry_id, benchmark as part_of, is_countable as has_whole from chosen)
        using (board, entry_id, part_of)
    left join families using (board, entry_id, part_of)
    -- A lone task of a group has its own column, so the partial group is not shown.
    where is_complete or (board, entry_id, if(counts_only_alone, benchmark, coalesce(part_of, benchmark))) not in (
        select (board, entry_id, part_of) from families where has_lone_part
    )
)

select
    board, entry_id, benchmark, floor_set, preference, run_id, chance, category, is_reproducible, min_benchmarks,
    normalized_score(own_normalized, unit, score, chance, clamp) as normalized,
    normalized_error(own_stderr, unit, stderr_used, chance) as normalized_stderr,
    coalesce(uncountable, if(is_strict and not is_reproducible, 'not_reproducible', null)) as reason_code,
    reason_code is null and may_count as counted
from judged
