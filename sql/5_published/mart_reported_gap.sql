-- One row per current published number whose model also has a run of that benchmark.
--
-- needs: stg_reported
-- references: entry_id -> dim_entry
-- run_score: The chosen run's score.
-- reported_score: The published score.
-- gap: reported_score − run_score.
-- run_shots: The run's shots. A gap between different shot counts says little.
-- reported_shots: The published number's shots.
-- run_file: The run's file, relative to raw/.
select
    runs.entry_id, runs.model, runs.checkpoint, runs.benchmark, reported.label,
    runs.score as run_score,
    reported.score as reported_score,
    reported.score - runs.score as gap,
    runs.shots as run_shots,
    reported.shots as reported_shots,
    runs.source_file as run_file,
    reported.source_file,
    reported.source_url
from mart_reported as reported
inner join (select reported_id, floor_set, benchmark from int_published_score) as known using (reported_id)
inner join fct_score as runs
    on (runs.model, runs.floor_set, runs.benchmark, runs.unit)
        = (reported.model, known.floor_set, known.benchmark, reported.unit)
inner join dim_entry as published on published.entry_id = reported.entry_id
where coalesce(published.checkpoint = runs.checkpoint, published.checkpoint is null)
    and not is_normalized and is_chosen and run_id is not null and is_whole
    and (is_general_set(runs.floor_set) or runs.floor_set = 'catalog')
qualify dense_rank() over (partition by reported_id, runs.entry_id order by runs.floor_set <> 'catalog') = 1
order by runs.model, runs.checkpoint, runs.benchmark, reported_id, runs.floor_set
