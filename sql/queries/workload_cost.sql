-- What $1 input tokens and $2 output tokens cost, by model and provider, cheapest first.
select *, round(($1 * input_usd_per_mtok + $2 * output_usd_per_mtok) / 1e6, 12) as cost_usd
from mart_price
where status = 'listed'
order by cost_usd, model, provider
