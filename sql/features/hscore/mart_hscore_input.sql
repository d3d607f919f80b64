-- One row per entry and benchmark setting that the H-Score saw or inferred, with the working.
--
-- needs: int_hscore_top
-- key: entry_id, setting
-- references: entry_id -> dim_entry
-- setting: The benchmark with its shots. Each is a benchmark of its own here.
-- status: reported, inferred (an estimate, never a score) or omitted (the top three do not all have it).
-- score: The highest reported score, or the inferred one.
-- reference_model: The best of the top three.
-- reference_score: Its score on this setting.
-- gap: The entry's mean relative difference from the reference, over the counted benchmarks that both have.
-- working: The arithmetic, in words.
with top_scores as (
    select * from int_hscore_score
    where entry_id in (select entry_id from int_hscore_top)
    qualify count(*) over (partition by setting) = 3
),

best as (
    select entry_id, full_name(model, checkpoint) as reference_model
    from top_scores
    inner join dim_entry using (entry_id)
    group by all
    order by exact_sum(score) desc, reference_model
    limit 1
),

counted as (
    select setting, benchmark, shots, score as reference_score, reference_model
    from top_scores
    inner join best using (entry_id)
),

gaps as (
    select
        entry_id,
        exact_sum(if(score + reference_score = 0, 0, abs(score - reference_score) / ((score + reference_score) / 2)))
            / count(*) as gap
    from int_hscore_score
    inner join counted using (setting)
    group by entry_id
),

inputs as (
    select
        entry_id, setting, scores.benchmark, scores.shots, score, source_file, reference_model, reference_score,
        if(reference_score is null, 'omitted', 'reported') as status,
        if(reference_score is null, 'not reported by all of the top three', 'its highest reported score') as working
    from int_hscore_score as scores
    left join counted using (setting)
    where exists (from counted)
    union all by name
    select
        entry_id, counted.*,
        greatest(reference_score * (1 - gap), 0) as score,
        'inferred' as status,
        format('{:.2f} × (1 − {:.4f})', reference_score, gap) as working
    from gaps
    cross join counted
    anti join int_hscore_score using (entry_id, setting)
)

select
    entry_id, model, checkpoint, setting, benchmark, shots, status, score, reference_model, reference_score, gap,
    working, source_file
from inputs
inner join dim_entry using (entry_id)
left join gaps using (entry_id)
order by model, checkpoint, setting
