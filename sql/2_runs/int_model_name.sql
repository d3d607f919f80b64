-- One row per way in which a run, a table or a price writes a model's name: the model, and the step that ends the name.
--
-- key: name
with written as (
    select name, min(authority) as authority
    from (
        select model as name, 1 as authority from ref_models where not is_glob(model)
        union all select name, 2 from int_file_name
        union all select own_model, 3 from int_file where own_model is not null
        union all select model, 4 from stg_reported
        union all select model, 5 from ref_prices
    )
    group by name
),

-- models.csv has the last word: a name that it lists is that model, whatever it ends in.
listed as (
    select lower(name) as spelling, min(name) as model from written where authority = 1 group by spelling
    union all
    select alias, model from int_alias anti join (from written where authority = 1) on alias = lower(name)
),

-- A name is a base, then perhaps +adapter, then a step, then (variant).
stems as (
    select name, authority, unnest(regexp_extract(name, '^(.*?)/*( \(.*)?$', ['whole_stem', 'variant'])) from written
),

steps as (
    select
        stems.*,
        unnest(regexp_extract(
            if(listed.model is null, whole_stem, ''),
            '(?i)^(.*?[^-_./@ ])[-_.@ ]+('
                || '(?:(?:global_?)?steps?|checkpoint|ckpt)[-_ ]?\d+k?(?:[-_](?:tokens?)?[\d.]+[bt](?:[-_]?tokens)?)?'
                || '|iter_\d+|\d+k?[-_]?steps)(-hf)?$',
            ['start', 'step', 'tail']
        ))
    from stems
    left join listed on spelling = lower(whole_stem)
),

parts as (
    select
        name, authority, step,
        if(step = '', whole_stem, start || tail) as stem,
        regexp_extract(stem, '^.?[^+]*') as base,
        stem[length(base) + 1:] || variant as rest
    from steps
),

-- The hub ignores letter case. A path on a disk may not.
spelled as (
    select
        *,
        if(regexp_full_match(base, '\w[\w.-]*(/[\w.-]+)?'),
            arg_min(base, (authority, base)) over (partition by lower(base)), base) as base_spelling
    from parts
)

select
    name,
    if(authority = 1, name, coalesce(whole.model, coalesce(of_base.model, base_spelling) || rest)) as model,
    if(whole.model is null, nullif(step, ''), null) as step
from spelled
left join listed as whole on whole.spelling = lower(name)
left join listed as of_base on of_base.spelling = lower(base)
