-- One row per benchmark that has a floor, a card or a score. A card in raw/cards/ comes before a line of cards.csv.
--
-- key: benchmark
-- name: The name to show.
-- lower_is_better: Whether a lower score is the better one.
-- description: What it measures: the card's summary, else that of benchmarks.csv.
-- authors: Who made it.
-- paper: The paper's title.
-- paper_url: Where the paper is.
-- licence: The data set's licence.
-- size: The number of items: the card's, which may count all splits, else the recipe's.
-- harness_names: What the harness calls it.
-- lineage: Its family, predecessor, successors and variants.
-- contamination_risk: How likely it is to be in training data, says the card.
-- saturation: Whether the best models have used it up, says the card.
-- sources: The card's sources, separated by spaces.
-- random_baseline: The card's random baseline. It is never used as a floor.
-- card_file: The card in raw/cards/, relative to raw/.
-- contamination_note: The grounds for contamination_risk.
-- contamination_source: Where they are from.
-- n_scored_items: The number of items that a complete run scores.
-- direction_source: What says which way is better: catalog, floor, unit, results, benchmarks.csv or published. It is
--     null where the direction is unknown or neither is better, and then nobody is called ahead on it.
-- long_description: The summary in cards.csv, unless a card in raw/cards/ has one.
with cards as (
    select *
    from stg_card
    qualify row_number() over (partition by benchmark order by source_file) = 1
),

benchmarks as (
    select benchmark, min(unit) as unit
    from (
        select benchmark, null as unit from dim_chance_floor
        union all select benchmark, null from cards
        union all select benchmark, null from ref_cards
        union all select distinct benchmark, unit from fct_score
        union all select distinct beside_as, unit from fct_score where beside_as is not null and not is_chosen
        union all select distinct benchmark, unit from mart_reported
    )
    group by benchmark
),

recipes as (
    select
        benchmark,
        int_recipe.n_items as size,
        coalesce(min(task) filter (role = 'whole'), string_agg(task, ', ' order by task)) as harness_names
    from int_recipe
    inner join dim_recipe using (floor_set, benchmark)
    where is_default
    group by benchmark, int_recipe.n_items
)

select
    benchmark,
    coalesce(listed.name, cards.name, regexp_replace(labels.label, '\b\s*(\([↑↓]\)|[↑↓])$', ''), benchmark) as name,
    coalesce(listed.unit, benchmarks.unit, 'percent') as unit,
    coalesce(listed.unit, benchmarks.unit, 'percent') = 'perplexity'
        or benchmark in (select benchmark from int_recipe where is_falling)
        or benchmark in (select benchmark from int_board_benchmark where is_falling) as lower_is_better,
    coalesce(cards.description, listed.description, own.summary) as description,
    coalesce(cards.authors, own.authors) as authors,
    if(coalesce(cards.paper, cards.paper_url) is null, own.paper, cards.paper) as paper,
    if(coalesce(cards.paper, cards.paper_url) is null, own.paper_url, cards.paper_url) as paper_url,
    coalesce(cards.licence, own.licence) as licence,
    coalesce(cards.size, recipes.size) as size,
    coalesce(cards.harness_names, recipes.harness_names) as harness_names,
    lineage,
    coalesce(cards.contamination_risk, own.contamination_risk) as contamination_risk,
    saturation,
    coalesce(cards.sources, own.sources) as sources,
    random_baseline,
    cards.source_file as card_file,
    if(cards.contamination_risk is null, own.contamination_note, cards.contamination_note) as contamination_note,
    if(cards.contamination_risk is null, own.contamination_source, cards.contamination_source) as contamination_source,
    recipes.size as n_scored_items,
    if(cards.description is null, own.summary, null) as long_description,
    case
        when coalesce(listed.unit, benchmarks.unit) = 'perplexity' then 'unit'
        when catalogued.is_falling is not null then 'catalog'
        when benchmark in (select benchmark from dim_chance_floor where chance is not null) then 'floor'
        when listed.benchmark is not null then 'benchmarks.csv'
        when has_neither and not lower_is_better then null
        when labels.label is null or benchmark in (select benchmark from fct_score where run_id is not null)
            then 'results'
        when direction is not null then 'published'
    end as direction_source
from benchmarks
left join ref_benchmarks as listed using (benchmark)
left join cards using (benchmark)
left join ref_cards as own using (benchmark)
left join recipes using (benchmark)
left join (select benchmark, min(label) as label, min(direction) as direction from mart_reported group by benchmark)
    as labels using (benchmark)
left join (
    select task as benchmark, lower_is_better as is_falling, lower_is_better is null and basis is not null as has_neither
    from int_catalog_task
) as catalogued using (benchmark)
order by benchmark
