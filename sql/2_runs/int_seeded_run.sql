-- One row per run of another tool that records a seed.
--
-- key: run_id
-- seeds: Its seeds, as a pattern that matches any of them.
-- settings_hash: A hash of its weights and its other arguments.
-- folder: Its folder, without any time in the name.
-- recency: Its place among these runs, the latest first.
with seeded as (
    select
        arguments,
        string_agg(regexp_escape(value), '|' order by argument) filter (is_seed(argument)) as seeds,
        list((argument, value) order by argument) filter (not is_seed(argument)) as others
    from int_argument
    group by arguments
    having seeds is not null
)

select
    run_id, source_file, seeds, hash(others, model_sha) as settings_hash,
    regexp_replace(folder_of(source_file), '\d{4}-?\d\d-?\d\d[\dT_.:-]*', '', 'g') as folder,
    row_number() over (order by date desc nulls last, source_file, run_no desc) as recency
from (from int_run where tool <> 'lm_eval')
inner join seeded using (arguments)
