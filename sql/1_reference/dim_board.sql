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
-- floor_set_list: floor_sets as a list.
-- takes_runs: Whether runs' scores are on it.
-- takes_reported: Whether published numbers are on it.
-- takes_catalog: Whether it lists the floor set catalog.
-- listed_by: Its `order`: avg or fair, the rank that leads in tables for readers.
-- fixed_shots: Its `shots`: the only shot count that it takes; null for any.
-- bracket_of: The bracket that takes each architecture; * stands for any, unknown too.
-- averaged_over: Its `average`: benchmarks, or categories for the mean of their means.
select
    board, position, title, description, is_default,
    array_to_string(floor_sets, ', ') as floor_sets,
    array_to_string(sources, ', ') as sources,
    min_benchmarks, needs_command, show_extras, checkpoints,
    ref_boards.floor_sets as floor_set_list,
    list_contains(ref_boards.sources, 'runs') as takes_runs,
    list_contains(ref_boards.sources, 'reported') as takes_reported,
    list_contains(ref_boards.floor_sets, 'catalog') as takes_catalog,
    "order" as listed_by, shots as fixed_shots, average as averaged_over, bracket_of
from ref_boards
left join (
    select board, map_from_entries(list((architecture, bracket) order by architecture)) as bracket_of
    from ref_brackets
    group by board
) using (board)
order by position
