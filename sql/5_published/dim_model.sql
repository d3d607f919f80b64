-- One row per model that has a score, a log, a price or a line of its own in models.csv.
--
-- key: model
-- alias_list: aliases as a list.
-- listed_architecture: The architecture in models.csv, which a submission's overrides.
-- display_name: The name to print in tables and pictures, from models.csv. A variant or an adapter keeps its own part.
-- tokens_per_step: The tokens in a training step, from models.csv.
-- baseline: The model that this is a variant of, from models.csv. The site shows how much of its scores is kept.
with models as (
    select model from int_run
    union select model from int_log
    union select model from mart_reported
    union select model from mart_price
    union select model from ref_models where not is_glob(model)
),

-- An adapter or a quantisation keeps its base's line.
names as (
    select model, lower(name) as lowered, lower(base_name(name)) as base
    from (
        select model, model as name from models
        union all select model, name from int_model_name semi join models using (model) where step is not null
    )
),

patterns as (
    select line, lower(model) as pattern, regexp_extract(pattern, '^[^*?[\\]*') as start from ref_models
),

-- A name meets only the globs that start as it does, or each model would meet each line.
matches as (
    select model, line from names inner join patterns on lowered = pattern
    union
    select model, line from names inner join patterns on base = pattern
    union
    select model, line
    from (
        select *, base[:n] as start
        from names, (select distinct length(start) as n from patterns where start <> pattern)
    )
    inner join (from patterns where start <> pattern) using (start)
    where base glob pattern
),

-- An exact name beats a glob, and a longer glob a shorter one.
lines as (
    select
        matches.model,
        ref_models.* exclude (model),
        lower(matches.model) = lower(ref_models.model) as is_own,
        (matches.model = ref_models.model, not is_glob(ref_models.model), length(ref_models.model),
            line) as fit
    from matches
    inner join ref_models using (line)
),

-- arg_max passes over nulls, so each column comes from the best line that fills it.
described as (
    select
        model,
        arg_max(architecture, fit) as architecture,
        arg_max(params, fit) as params,
        arg_max(publisher, fit) as publisher,
        max(aliases) filter (fit[1]) as aliases,
        max(alias_list) filter (fit[1]) as alias_list,
        arg_max(training_tokens, fit) as training_tokens,
        arg_max(context_length, fit) as context_length,
        arg_max(release_date, fit) as release_date,
        arg_max(licence, fit) as licence,
        arg_max(open, fit) as open,
        arg_max(public, fit) as public,
        arg_max(recommended_hardware, fit) as recommended_hardware,
        arg_max(tokens_per_step, fit) as tokens_per_step,
        arg_max(baseline, fit) as baseline,
        -- A glob's name would be that of several models.
        arg_max(display_name || if(is_own, '', model[length(base_name(model)) + 1:]), fit) filter (fit[2])
            as display_name
    from lines
    group by model
),

from_runs as (
    select
        model,
        arg_max(architecture, (coalesce(date, '-infinity'), source_file)) as architecture,
        max(submitted_params) as submitted_params,
        max(recorded_params) as recorded_params
    from int_run
    group by model
),

from_tables as (
    select model, max(params) as params from mart_reported group by model
)

select
    model,
    coalesce(from_runs.architecture, described.architecture) as architecture,
    coalesce(submitted_params, described.params, recorded_params, from_tables.params, size_in_name) as params,
    publisher, aliases, training_tokens, context_length, release_date, licence, open,
    coalesce(public, true) as public,
    recommended_hardware,
    coalesce(alias_list, []) as alias_list,
    case
        when submitted_params is not null then 'submission'
        when described.params is not null then 'models.csv'
        when recorded_params is not null then 'results'
        when from_tables.params is not null then 'published'
        when size_in_name is not null then 'name'
    end as params_source,
    described.architecture as listed_architecture,
    display_name, tokens_per_step, baseline
from models
left join described using (model)
left join from_runs using (model)
left join from_tables using (model)
left join int_size_in_name using (model)
order by model
