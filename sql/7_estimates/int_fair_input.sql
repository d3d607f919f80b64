-- One row per counted score, numbered for the model that estimates the missing ones.
select
    board,
    entry_id,
    benchmark,
    dense_rank() over (partition by board order by entry_id) - 1 as entry_no,
    dense_rank() over (partition by board order by position) - 1 as benchmark_no,
    -- The raw score, but for members' own floors and clamps, which only the normalised one reflects.
    denormalize(normalized, shown.chance) as score,
    normalize_points(1, shown.chance) as slope
from int_counted
inner join dim_board_benchmark as shown using (board, benchmark)
where counted
