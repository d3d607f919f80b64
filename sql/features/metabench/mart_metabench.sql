-- One row per entry, metabench variant and source benchmark, and one for their mean. Reconstructions are
-- estimates and never count toward avg. TruthfulQA's target is MC1 and MMLU's is pooled over items, so neither is
-- quite the Open LLM Leaderboard's number.
--
-- needs: int_metabench
-- key: entry_id, variant, benchmark
-- references: entry_id -> dim_entry
-- variant: primary or secondary, each also with _permute. Variants are never mixed.
-- benchmark: arc, gsm8k, hellaswag, mmlu, truthfulqa, winogrande or mean.
-- n_items: How many metabench items were scored.
-- raw_score: The accuracy on those items in percent. It is not the benchmark's score.
-- ability: The IRT ability, on a scale where the calibration's models have mean 0 and deviation 1.
-- reconstructed: An estimate of the score on the full benchmark, in percent.
-- low: The lower end of its 95% interval.
-- high: The upper end.
-- reason: Why there is no estimate.
-- calibration: The calibration that made the estimate.
-- note: What the estimate is of.
with sources as (
    select entry_id, variant, benchmark, n_items, raw_score, source_file from int_metabench_source
    union all
    select
        entry_id, variant, 'mean', sum(n_items)::bigint, if(count(*) = 6, exact_sum(raw_score) / 6, null), null
    from int_metabench_source
    group by entry_id, variant
)

select
    entry_id, model, checkpoint, variant, benchmark, n_items, raw_score, ability, reconstructed, low, high, reason,
    calibration,
    case
        when reconstructed is null then null
        when benchmark = 'truthfulqa' then 'estimate of MC1, about 15.6 points below the leaderboard''s MC2'
        when benchmark = 'mmlu' then 'estimate pooled over items, about 0.9 below the leaderboard''s mean of subjects'
        when benchmark = 'mean' then 'estimate, with TruthfulQA as MC1 and MMLU pooled, unlike the leaderboard''s'
        else 'estimate'
    end as note,
    source_file
from int_metabench
left join sources using (entry_id, variant, benchmark)
inner join dim_entry using (entry_id)
order by model, checkpoint, variant, benchmark = 'mean', benchmark
