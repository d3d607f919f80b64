-- One row per entry that has a place on a training curve. A comparison puts its own entries here.
select board, entry_id from dim_entry, int_studied_board where coalesce(step, tokens) is not null
