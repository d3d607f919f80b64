-- One row per board of boards.toml.
--
-- key: board
-- title: The board's title.
-- description: What the board is for.
-- is_default: Whether commands use it when no board is named.
-- floor_sets: Its floor sets, the first of which wins.
-- sources: Where its scores come from: runs, reported or both.
-- min_benchmarks: How many counted benchmarks a rank needs.
-- needs_command: Whether only reproducible scores rank.
-- show_extras: Whether benchmarks without a floor are shown.
-- checkpoints: all, or latest to rank only a model's latest.
select
    board, position, title, description, is_default, floor_sets, sources, min_benchmarks, needs_command, show_extras,
    checkpoints
from ref_boards
order by position
