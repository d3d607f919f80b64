-- One row: what made this database.
--
-- version: floorboard's version. A workspace's marts of another version are built again before they are read.
-- input_hash: A hash of the rows read from raw/. Equal inputs give an equal hash, whenever and wherever built.
-- n_runs: How many runs were used.
-- n_logs: How many samples logs were used.
-- n_reported: How many published numbers were used.
-- format: The layout of the tables. It stays the same for as long as tables and columns are only added.
select
    floorboard_version() as version,
    md5(coalesce(sum(row_hash), 0)::varchar) as input_hash,
    (select count(*) from dim_run) as n_runs,
    (select count(*) from dim_log) as n_logs,
    (select count(*) from mart_reported) as n_reported,
    6 as format
from (
    select hash(t) as row_hash from stg_measurement as t
    union all select hash(t) from stg_run as t
    union all select hash(run_id, entry_id) from dim_run  -- which options may change
    union all select hash(request.floors, request.is_lenient) from request
    union all select hash(t) from stg_submission as t
    union all select hash(t) from stg_item_total as t
    union all select hash(t) from stg_log as t
    union all select hash(t) from stg_reported as t
    union all select hash(t) from stg_card as t
    union all select hash(t) from stg_problem as t
    union all select hash(t) from stg_loss as t
    union all select hash(t) from ref_chance_floors as t
    union all select hash(t) from int_catalog_task as t
    union all select hash(t) from ref_recipes as t
    union all select hash(t) from ref_task_aliases as t
    union all select hash(t) from ref_tool_tasks as t
    union all select hash(t) from ref_tool_metrics as t
    union all select hash(t) from ref_metrics as t
    union all select hash(t) from ref_tasks as t
    union all select hash(t) from ref_arguments as t
    union all select hash(t) from ref_datasets as t
    union all select hash(t) from ref_benchmarks as t
    union all select hash(t) from ref_cards as t
    union all select hash(t) from ref_models as t
    union all select hash(t) from ref_prices as t
    union all select hash(t) from ref_boards as t
    union all select hash(t) from ref_brackets as t
    union all select hash(t) from ref_placeholders as t
    union all select hash(t) from ref_settings as t
)
