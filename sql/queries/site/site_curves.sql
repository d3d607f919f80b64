-- The points of the curves of the models in `paged`, on the $1 first benchmarks of each that have two checkpoints.
with panels as (
    select model, benchmark, row_number() over (
        partition by model order by benchmark <> 'avg', bool_or(chance is null or lower_is_better), min(rowid)
    ) as panel_no
    from mart_curve
    semi join paged using (model)
    where not is_subtask
    group by model, benchmark
    having count(distinct step) > 1 or count(distinct tokens) > 1
    qualify panel_no <= $1
)

select
    model, benchmark, checkpoint, step, tokens, stage, n_shot, score, stderr, chance, lower_is_better, is_alike, note,
    source_file in (select source_file from fct_typed_score) as is_typed
from mart_curve
inner join panels using (model, benchmark)
where not is_subtask
order by model, panel_no, mart_curve.rowid
