-- The rows of `curves` with names to show, in the order of the panels: that of $1, if it names any.
-- If $2, they are only those that the notes speak of.
select
    curves.* exclude (entry_id, source_file, lateness, normalized, counted, is_complete, is_subtask),
    if(benchmark = 'avg', 'Average', coalesce(name, benchmark)) as name
from curves
left join (select benchmark, name from dim_benchmark) using (benchmark)
where not $2 or coalesce(note, averaged) is not null
order by
    list_position($1::varchar[], benchmark), benchmark <> 'avg', bool_or(chance is null) over (partition by benchmark),
    benchmark, model, n_shot, lateness
