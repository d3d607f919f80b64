-- One row per entry that the request compares, or else that has a place on a training curve.
select coalesce(request.studied_board, usual.board) as board, entry_id
from dim_entry, int_studied_board as usual, request
where if(request.studied is null, coalesce(step, tokens) is not null,
    entry_id in (select unnest(request.studied) from request))
