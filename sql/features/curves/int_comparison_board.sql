-- The board whose recipes and floors curves and comparisons take: `all`, or else one that takes runs, the default first.
select board from dim_board order by board <> 'all', not takes_runs, not is_default, position limit 1
