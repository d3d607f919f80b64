-- One row per doubt about how a task is counted: its floor, its metric, its scale or its filter.
with unrecognised as (
    select
        min(source_file) as source_file, 'info' as severity, 'unrecognised_task' as code,
        case
            when floor_set = 'extra' then format('{} has no recipe or floor, so it is shown as an extra benchmark. '
                || 'A line in chance_floors.csv makes it count.', benchmark)
            when min(unit) = 'percent' then format('{0} is not counted, as nothing shows what guessing earns on it. '
                || 'If it has four choices, add the line `{0},25` to chance_floors.csv, or use `rank --floor {0}=25`.',
                benchmark)
            when min(tool) <> 'lm_eval' then format('{0} is not counted, as its metric {1} is not known to be a share. '
                || 'If it is one, give what guessing earns on it in chance_floors.csv, '
                || 'or use `rank --floor {0}=PERCENT`.', benchmark, min(metric))
            else format('{0} is not counted, as its metric {1} is not known to be a share of 100. If it is one, give '
                || '{0} a line in recipes.csv with its `scale`, and one in chance_floors.csv.', benchmark,
                coalesce(min(metric), min(unit)))
        end as message
    from fct_score
    where floor_set = if(exists (from dim_board where takes_catalog), 'catalog', 'extra') and run_id is not null
        and benchmark not in (select benchmark from dim_chance_floor union all select task from int_listed_recipe)
        and benchmark not in (select benchmark from int_listed_recipe where is_general)
    group by floor_set, benchmark
),

other_choices as (
    select min(source_file), 'warning', 'choices_differ',
        format('{} has {} choices in different runs, so they may not be of one task. All have the floor {:g}. '
            || 'If they differ, rename one, or exclude its runs.', task, array_to_string(other_choices, ' or '), chance)
    from int_open_number
    inner join (select task, chance, other_choices from int_open_metric where other_choices is not null) using (task)
    inner join dim_run using (run_id)
    where task in (select task from int_open_task where evidence <> 'catalog')
    group by task, other_choices, chance
),

-- Another tool's own measure of a task may stand in for its column's.
stand_ins as (
    select task, metric from int_task where is_translated and 'catalog' in [own.floor_set for own in recipes]
),

other_metrics as (
    select source_file, 'warning', 'no_score',
        format('{} has only {}, where its column holds {}, so it is left out. Its numbers are in all_metrics.',
            name, string_agg(distinct numbers.metric, ', ' order by numbers.metric), measures.metric)
    from int_open_number as numbers
    inner join int_open_metric as measures using (name)
    inner join dim_run using (run_id)
    where numbers.scored_group is null
        and (run_id, numbers.metric) not in (select (run_id, metric) from fct_score where 'pass_k' in column_changes)
    group by run_id, source_file, name, measures.metric
    having not bool_or(
        coalesce(numbers.metric = measures.metric or is_other_way(numbers.metric, measures.metric), true)
        or (numbers.is_other_tool and (numbers.task, numbers.metric) in (select (task, metric) from stand_ins))
    )
),

first_metrics as (
    select min(source_file), 'warning', 'unknown_metrics',
        format('{} shows {}, the first of its metrics, as floorboard knows none of them. To show another ({}), give it '
            || 'a line in tool_metrics.csv.', name, measures.metric,
            first_few(list_sort(list(distinct numbers.metric) filter (numbers.metric <> measures.metric))))
    from (from int_open_number where is_other_tool and scored_group is null) as numbers
    inner join (select name, metric from int_open_metric where is_other_tool) as measures using (name)
    inner join dim_run using (run_id)
    group by name, measures.metric
    having count(distinct numbers.metric) > 1 and min(metric_order) = unlisted_order()
),

inferred_scales as (
    select min(source_file), 'warning', 'mixed_scale',
        format('{} {} is {:g} here and above 1 in another run, so all are read as percentages. If this is a fraction, '
            || 'give the task''s `scale` in recipes.csv.', task, metric, arg_min(value, (source_file, position)))
    from int_measurement
    inner join int_spelling using (spelling_id)
    semi join dim_run using (run_id)
    where is_scale_inferred and unit = 'percent' and not is_typed and value > 0 and value <= 1
    group by task, metric
),

-- The harness's own BLEU is out of 100, but a task may call a library whose BLEU is out of 1.
small_percentages as (
    select min(source_file), 'warning', 'assumed_scale',
        format('{} {} is read as out of 100, though no run has it above 1. If it is a fraction, give the task''s '
            || '`scale` in recipes.csv.', task, metric)
    from int_open_number
    inner join (from int_open_task where not is_catalogued) using (task, metric)
    inner join dim_run using (run_id)
    where metric in (select metric from ref_metrics where scale = 'percent')
        and task not in (select task from int_listed_recipe where scale is not null)
    group by task, metric
    having max(score) > 0 and max(score) <= 1
),

-- Where each filter fails some run, the usual one stays.
failed_formats as (
    select distinct scores.source_file, 'warning', 'strict_filter',
        format('{0} scores {1:.1f} on {2} with the filter {3}, but {4:.1f} with {5}, so its answers are probably in '
            || 'another format. The first is used. To use the second for every row, use `--metric {2}={5}`.',
            full_name(model, checkpoint), scores.score, lenient.task, scores.filter, lenient.score, lenient.filter)
    from fct_score as scores
    inner join (from fct_task_score where is_lenient(filter)) as lenient
        on (lenient.run_id, lenient.task, lenient.metric) = (scores.run_id, whole_task, scores.metric)
    where is_chosen and fails_format(scores.score, lenient.score)
        and (floor_set, benchmark) not in (select (floor_set, benchmark) from fct_score where is_refiltered)
        and (floor_set <> 'extra' or not exists (from dim_board where takes_catalog))
),

unmatched as (
    select source_file, 'warning', 'unmatched_glob',
        format('line {}: {} matches no task that has the metric {}, so {} lacks it. Check both against all_metrics.',
            line, task_glob, metric, benchmark)
    from int_listed_recipe
    where is_unmatched and exists (from dim_run)
),

-- A general set's recipes are also borrowed by other sets, so they need no floor of their own.
floorless as (
    select source_file, 'warning', 'recipe_without_floor',
        format('line {}: {} is not in the set {} of chance_floors.csv, so its recipe counts for nothing. Add it there, '
            || 'or spell the two alike.', min(line), benchmark, floor_set)
    from int_listed_recipe
    anti join int_listed_floor using (floor_set, benchmark)
    where not is_general and floor_set in (select floor_set from int_listed_floor)
    group by source_file, floor_set, benchmark
)

from unrecognised
union all from other_choices
union all from other_metrics
union all from first_metrics
union all from inferred_scales
union all from small_percentages
union all from failed_formats
union all from unmatched
union all from floorless
