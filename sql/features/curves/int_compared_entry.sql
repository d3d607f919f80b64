-- One row per entry that the request compares, or else that has a place on a training curve.
select coalesce(request.comparison_board, usual.board) as board, entry_id
from dim_entry, int_comparison_board as usual, request
where if(request.compared is null, coalesce(step, tokens) is not null,
    entry_id in (select unnest(request.compared) from request))
