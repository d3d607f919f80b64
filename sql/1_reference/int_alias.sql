-- One row per spelling that models.csv joins to a model.
select distinct lower(unnest(alias_list)) as alias, model
from ref_models
