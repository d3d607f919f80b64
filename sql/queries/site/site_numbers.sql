-- Every number in the results files of the models in `paged`, as it is written there.
select model, fct_metric.source_file, checkpoint, task, metric, filter, value, stderr, n_shot, n_samples
from fct_metric
inner join (select run_id, model, checkpoint from dim_run semi join paged using (model)) using (run_id)
order by model, fct_metric.source_file, run_id, task, metric, filter
