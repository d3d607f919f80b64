-- One row per board and entry, and one for each family that a board still awaits.
--
-- key: board, entry_id
-- references: board -> dim_board
-- rank: The rank within the bracket. Averages equal to nine decimals share one.
-- avg: The mean of the entry's counted normalised scores; null with fewer than two.
-- n_benchmarks: How many benchmarks are counted.
-- status: ranked, unranked, placeholder or ineligible.
-- reason: What is missing, where the row has no rank.
-- flags: What a reader should know, separated by commas; empty where there is nothing.
-- avg_stderr: The standard error of avg; null if any benchmark's is unknown.
-- rank_low: The best rank within the 95% interval.
-- rank_high: The worst rank within it.
-- common_avg: The average over the benchmarks that every ranked row of the bracket has; null with fewer than two.
-- fair_avg: An estimate of the average over all the benchmarks in mart_fair_benchmark.
-- fair_low: The lower end of its 95% interval.
-- fair_high: The upper end.
-- n_estimated: How many of fair_avg's benchmarks are estimates.
-- fair_reason: Why there is no fair_avg.
with entries as (
    select
        int_standing.*,
        rank_low, rank_high, common_avg, fair_avg, fair_low, fair_high, n_estimated,
        case
            when fair_avg is not null then null
            when board in (select board from mart_fair_benchmark)
                then 'needs two counted benchmarks among those with enough data'
            else 'too few entries on this board share benchmarks to estimate from'
        end as fair_reason
    from int_standing
    left join int_rank_interval using (board, entry_id)
    left join int_common_avg using (board, entry_id)
    left join int_fair_avg using (board, entry_id)
),

arrived as (
    select board, name
    from (select board, bracket, name, unnest(string_split(patterns, chr(10))) as pattern from dim_placeholder)
    inner join int_standing using (board, bracket)
    where lower(model) glob pattern
),

placeholders as (
    select
        board,
        bracket,
        entry_id_of(name, chr(10) || 'placeholder') as entry_id,
        name as model,
        0 as n_benchmarks,
        'placeholder' as status,
        'awaiting results' || coalesce(' (' || publisher || ')', '') as reason,
        '' as flags,
        'has no scores' as fair_reason
    from dim_placeholder
    anti join arrived using (board, name)
)

select
    board, bracket, rank, entry_id, model, checkpoint, architecture, params, avg, n_benchmarks, status, reason, flags,
    avg_stderr, rank_low, rank_high, common_avg, fair_avg, fair_low, fair_high, n_estimated, fair_reason
from (select * from entries union all by name select * from placeholders)
inner join dim_board using (board)
left join (select distinct board, bracket, position as bracket_no from dim_bracket) using (board, bracket)
order by dim_board.position, bracket_no, rank, status = 'placeholder', avg desc nulls last, model, checkpoint
