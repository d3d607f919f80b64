-- One row per spelling that models.csv joins to a model.
with spellings as (
    select model, unnest(regexp_split_to_array(aliases, '[|;,]')) as alias
    from ref_models
)

select distinct lower(trim(alias)) as alias, model
from spellings
where trim(alias) <> ''
