-- One row per entry and argument in which its rival runs differ: a slight one, or any under a name that someone gave.
--
-- per: entry
-- needs: int_rival
-- split_key: What `--split-by` takes to set them apart: a model argument or model_sha.
-- seen: The differing values.
with rivals as (
    select
        hash(contest, protocols.settings) as contest,
        run_id, entry_id, floor_set, benchmark, source_file, arguments, tool
    from int_rival
    inner join (select protocol_id, settings from int_protocol) as protocols using (protocol_id)
    inner join int_run using (run_id, entry_id)
    where score_id not in (select unnest(other_ids) from int_seed_mean)
),

factors as (
    select contest, run_id, factor, value from rivals inner join int_factor using (run_id) where role = 'other'
),

differences as (
    select contest, factor as split_key, list(distinct coalesce(value, 'unset')) as seen
    from (select distinct contest, factor from factors)
    inner join rivals using (contest)
    left join factors using (contest, run_id, factor)
    -- Older files record no commit, and lighteval's few of the arguments.
    where value is not null or (arguments is not null and factor <> 'model_sha' and tool <> 'lighteval')
    group by contest, factor
    having len(seen) > 1
)

select
    entry_id, split_key, list_sort(list_distinct(flatten(list(seen)))) as seen,
    benchmark_names(benchmark, floor_set) as benchmarks, min(source_file) as source_file
from differences
inner join (select contest, entry_id, floor_set, benchmark, min(source_file) as source_file from rivals group by all)
    using (contest)
group by entry_id, split_key
