-- What the site adds to the rows of the board $1: the model's facts, and the 95% margins of its two averages.
select
    entry_id, is_latest, open, publisher, input_usd_per_mtok as price,
    standing_margin(avg_stderr, 0, avg_stddev, avg_n_seeds) as avg_margin,
    standing_margin(avg_stderr, fair_high - fair_avg, avg_stddev, avg_n_seeds) as fair_margin
from mart_bracket
left join (select model, open, publisher, input_usd_per_mtok from mart_model) using (model)
left join (select entry_id, is_latest from dim_entry) using (entry_id)
where board = $1
