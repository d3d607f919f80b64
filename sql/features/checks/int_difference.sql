-- One row per entry and thing in which its rival runs differ, so that they may not be runs of one thing.
--
-- needs: int_rival
-- split_key: What `--split-by` takes to set them apart: a model argument, model_sha, folder, file or heading.
-- seen: The differing values.
with rivals as (
    select
        contest, run_id, entry_id, floor_set, benchmark, coalesce(mean, score) as score, source_file, arguments,
        headings, tool, model_source in ('submission', 'paths') as is_named
    from int_rival
    inner join int_run using (run_id, entry_id)
    left join (select contest, run_id, score as mean from int_seed_mean) using (contest, run_id)
    anti join (select contest, unnest(other_run_ids) as run_id from int_seed_mean) using (contest, run_id)
),

factors as (
    select contest, run_id, factor, value
    from rivals
    inner join int_factor using (run_id)
    where role = 'other' or (role = 'repeat' and contest not in (select contest from int_seed_mean))
),

in_settings as (
    select contest, factor as split_key, list(distinct coalesce(value, 'unset')) as seen
    from (select distinct contest, factor from factors)
    inner join rivals using (contest)
    left join factors using (contest, run_id, factor)
    -- Older files record no commit, and lighteval's few of the arguments.
    where value is not null or (arguments is not null and factor <> 'model_sha' and tool <> 'lighteval')
    group by contest, factor
    having len(seen) > 1
),

-- Two printings of one score differ by its rounding. Files whose names differ only in their time are reruns,
-- and so are those that Inspect named, with a time and a random id.
in_places as (
    select
        contest,
        list(distinct string_split(folder_of(source_file), '/')) as folders,
        list(distinct parse_filename(source_file)) as files,
        count(distinct if(
            tool = 'inspect' and regexp_matches(parse_filename(source_file), '^\d{4}-\d\d-\d\dT'),
            '', regexp_replace(parse_filename(source_file), '([\dT_.:-]{8,})?\.\w+(\.gz)?$', '')
        )) > 1 as has_names,
        list(distinct coalesce(array_to_string(headings, ', '), 'none')) as titles
    from rivals
    where not is_named
    group by contest
    having max(score) - min(score) > 0.0051
),

forks as (
    select
        *,
        list_min([
            depth for depth in range(1, len(folders[1]) + 2)
            if list_bool_or([parts[depth] is distinct from folders[1][depth] for parts in folders])
        ]) as depth
    from in_places
),

differences as (
    from in_settings
    union all
    select contest, 'folder', [coalesce(parts[depth], '.') for parts in folders]
    from (from forks where len(folders) > 1)
    anti join in_settings using (contest)  -- which explain the folders
    union all
    select contest, if(has_names, 'file', 'heading'), if(has_names, files, titles)
    from (from forks where len(folders) = 1)
    anti join in_settings using (contest)
)

select
    entry_id, split_key, list_sort(list_distinct(flatten(list(seen)))) as seen,
    benchmark_names(benchmark, floor_set) as benchmarks, min(source_file) as source_file
from differences
inner join (select contest, entry_id, floor_set, benchmark, min(source_file) as source_file from rivals group by all)
    using (contest)
where len(seen) > 1
group by entry_id, split_key
