-- One row per checkpoint, benchmark and shot count: a point of a training curve. The benchmark `avg` is the average
-- over the benchmarks that all of a curve's checkpoints have. Floors and recipes are those of the board `all`,
-- or else of a board that takes runs.
--
-- needs: int_candidate
-- references: entry_id -> dim_entry
-- benchmark: The benchmark's id, or avg. A task that is itself named avg is avg_score here.
-- tokens: The training tokens that the checkpoint's name gives, else its step times tokens_per_step in models.csv.
-- n_shot: The number of examples in the prompt; null if unknown, or for an avg of benchmarks that differ in it.
-- score: The score in percent, or in the benchmark's own unit. That of avg is normalised.
-- stderr: The score's reported standard error, else one derived from the item count, else null.
-- counted: Whether the score is in its checkpoint's avg.
-- is_alike: Whether it was measured as most of its curve was: the same metric, filter, variant, template and items.
-- is_subtask: Whether it is a part of another benchmark that the checkpoint has.
-- lower_is_better: Whether a lower score is the better one.
-- averaged: The benchmarks of an avg, separated by spaces.
-- seed_count: How many seeds the score is the mean of; null where it is one run's.
-- seed_stddev: The standard deviation of their scores.
-- compute: The training FLOPs, estimated as 6 × parameters × tokens.
-- note: How the point differs from its curve, why it is partial, that it has fewer seeds, or that a new version starts at it.
with points as (
    select
        entry_id, if(benchmark = 'avg', 'avg_score', benchmark) as benchmark, n_shot, score, stderr_used as stderr,
        normalized, chance, unit, lower_is_better, metric, is_complete, is_alike, is_subtask, source_file, position,
        n_seeds, list_stddev_samp([it.score for it in seed_scores]) as seed_stddev,
        score_id in (select unnest(score_ids) from int_curve_average) as counted,
        nullif(concat_ws(
            '; ', incomplete, if(is_complete and not is_usually_complete, 'complete, where its curve is partial', null),
            nullif(array_to_string(
                [format('{} {} in place of {}', replace(it.setting, 'chat_', 'chat '), it.a, it.b)
                    for it in differences], '; '
            ), ''),
            nullif(array_to_string(
                [format('{} {} after {}', replace(it.setting, '_', ' '), it.a, it.b) for it in new_versions], '; '
            ), '')
        ), '') as note
    from int_curve_point
    union all by name
    select *, true as is_subtask, false as counted from int_curve_subtask
    union all by name
    select
        entry_id, 'avg' as benchmark, n_shot, avg as score, avg_stderr as stderr, avg as normalized, 0 as chance,
        'percent' as unit, false as lower_is_better, is_complete, true as is_alike, false as is_subtask,
        0 as position, false as counted, array_to_string(benchmarks, ' ') as averaged, n_seeds,
        stddev as seed_stddev
    from int_curve_average
),

entries as (
    select dim_entry.* replace (coalesce(
        tokens, try_cast(step::hugeint * coalesce(request.tokens_per_step, dim_model.tokens_per_step) as bigint)
    ) as tokens)
    from dim_entry inner join dim_model using (model), request
)

select
    model, checkpoint, step, tokens, benchmark,
    n_shot, score, stderr, normalized, chance, counted, unit, lower_is_better, metric, is_complete, is_alike,
    is_subtask, averaged,
    nullif(concat_ws('; ', note, if(
        coalesce(n_seeds, 1) < max(n_seeds) over curve and not is_subtask and averaged is null,
        format('only {} of {} seeds', coalesce(n_seeds, 1), max(n_seeds) over curve), null
    )), '') as note,
    stage, lateness, entry_id, source_file,
    n_seeds as seed_count, seed_stddev, 6::double * params * tokens as compute
from points
inner join entries using (entry_id)
window curve as (partition by model, benchmark, n_shot)
order by model, position, is_subtask, benchmark, n_shot, lateness, averaged
