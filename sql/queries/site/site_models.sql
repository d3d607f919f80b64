-- The models that have a page, with what it holds. A line of models.csv alone makes none.
--
-- n_benchmarks: How many benchmarks it has a score on, leaving out the parts of others.
-- n_run_benchmarks: How many of those are from runs, typed ones too.
-- weight: How much its page has to show.
select
    mart_model.*, baseline, alias_list, likely_model,
    coalesce(columns('^n_(benchmarks|run_benchmarks|checkpoints|published|prices)$'), 0),
    list_sum([n_run_benchmarks, n_checkpoints, n_published, n_prices, 0]) as weight
from mart_model
inner join (select model, baseline, alias_list from dim_model) using (model)
left join (select model, likely_model from mart_model_match) using (model)
left join (
    select
        model, count(distinct coalesce(part_of, benchmark)) as n_benchmarks,
        count(distinct coalesce(part_of, benchmark)) filter (run_id is not null) as n_run_benchmarks
    from fct_score
    group by model
) using (model)
left join (select model, count(checkpoint) as n_checkpoints from dim_entry group by model) using (model)
left join (select model, count(*) as n_published from mart_reported group by model) using (model)
left join (select model, count(*) as n_prices from mart_price where status = 'listed' group by model) using (model)
where model in (
    select model from mart_bracket where status in ('ranked', 'unranked')
    union all select model from dim_run
    union all select model from mart_reported
    union all select model from mart_price
    union all select model from mart_hscore
    union all select model from mart_metabench
    union all select model from mart_benchmark
)
order by lower(model), model
