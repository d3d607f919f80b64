-- One row per task of each benchmark in the floor set catalog, with that benchmark's floor.
--
-- needs: int_open_task
-- variant: The task or group that stands in for the benchmark, off protocol.
-- part_of: The benchmark that this one is only a part of.
-- recipe_no: Its place among the benchmark's lines. The first gives the protocol and the floor.
with general as (
    from int_listed_recipe
    where is_general
    qualify floor_set = min(floor_set) over (partition by benchmark)
),

-- A task or group that stands for its benchmark: by its own score, and a group by its members' too.
ways as (
    select
        tasks.*,
        if(
            if(benchmark in (select benchmark from general),
                (benchmark, task) not in (select (benchmark, task) from general where role = 'whole'), is_variant),
            name, null
        ) as variant
    from int_open_task as tasks
    where group_name is null
        and (is_in_use or name in (select group_name from int_open_group where has_whole))
),

wholes as (
    select *, if(variant is null, 'whole', 'fallback') as role from ways anti join general using (benchmark, task)
),

members as (
    select
        ways.* replace (
            member as task, coalesce(own.metric, ways.metric) as metric, coalesce(own.filter, ways.filter) as filter,
            coalesce(own.default_shots, ways.default_shots) as default_shots, own.n_items as n_items
        ),
        'member' as role
    from (
        select *, unnest(members) as member
        from ways
        where name in (select group_name from int_open_group where has_whole)
    ) as ways
    left join int_open_task as own on own.name = member || ways.length
),

-- A part of a group, in a column of its own.
parts as (
    select * replace (name as benchmark), benchmark as part_of, 'whole' as role
    from int_open_task
    where group_name is not null and (
        has_own_floor
        or name in (select unnest(shown_parts) from int_open_group)
        or published_as is not null
    )
),

-- Where no entry has a whole group, the mean of the parts that were run stands in for it.
subset_floors as (
    select
        group_name, subset, mean_of_all(chance) as mean_chance,
        bool_or(evidence = 'assumed') as is_assumed
    from int_open_task
    inner join int_open_group using (group_name)
    where list_contains(subset, name)
    group by group_name, subset
),

subsets as (
    select
        tasks.* replace (
            if(is_catalogued, group_name || '_subset', group_name) as benchmark,
            mean_chance as chance,
            if(mean_chance is null, null, format(
                'the mean of the floors of the {} tasks that were run: {}', len(subset), first_few(subset)
            )) as basis,
            if(is_assumed, 'assumed', 'members') as evidence,
            'equal' as weight
        ),
        if(is_catalogued, tasks.benchmark, null) as part_of,
        'member' as role
    from int_open_task as tasks
    inner join subset_floors using (group_name)
    where list_contains(subset, name)
),

own as (
    select
        benchmark, task, role, metric, filter, default_shots as shots, n_items, variant, part_of, is_falling,
        if(role = 'member', coalesce(weight, 'equal'), 'equal') as weight,
        if(role = 'member' and prompted(task) is not null, 'mean', null) as combine,
        chance as floor, basis, evidence, category, n_entries
    from (from wholes union all by name from members union all by name from parts union all by name from subsets)
),

-- A benchmark of recipes.csv keeps its lines, and gains the variants.
lines as (
    from own
    union all by name
    from general semi join own using (benchmark)
)

select
    *,
    row_number() over (
        partition by benchmark
        order by line nulls last, variant is not null, n_entries desc nulls last, variant, role = 'member', task
    ) as recipe_no
from lines
qualify row_number() over (partition by benchmark, task, metric order by line nulls last, variant nulls first, role) = 1
