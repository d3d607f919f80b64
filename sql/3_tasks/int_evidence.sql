-- One row per open task whose files show a floor: the fullest samples log, else the commonest definition in `configs`.
--
-- needs: int_open_number
-- key: task
-- evidence: samples, configs, or assumed for an answer that is written freely.
-- other_choices: The numbers of choices in `configs`, where runs disagree on it.
with logs as (
    select task, source_file, guess_rate, max(n_items) as n_items
    from fct_item_total
    inner join (select source_file, guess_rate from stg_log where guess_rate is not null) using (source_file)
    group by task, source_file, guess_rate
    qualify row_number() over (partition by task order by guess_rate = 0, max(n_items) desc, source_file) = 1
),

definitions as (
    select
        task, arg_max(n_choices, (n_choices > 1, n_runs, -n_choices)) as n_choices,
        list(n_choices order by n_choices) filter (n_choices > 1) as all_choices
    from (
        select task, n_choices, count(distinct run_id) as n_runs
        from int_open_number
        where n_choices is not null
        group by task, n_choices
    )
    group by task
)

select
    task,
    case when guess_rate > 0 then 'samples' when n_choices > 1 then 'configs' else 'assumed' end as evidence,
    case evidence when 'samples' then round(100 * guess_rate, 12) when 'configs' then 100 / n_choices else 0 end
        as chance,
    case evidence
        when 'samples' then format('the mean of 1 ÷ choices over the {:,} items in {}', n_items, source_file)
        when 'configs' then format('one of {} choices, listed in the results file''s configs', n_choices)
        else 'assumed, as its answers are written freely'
    end as basis,
    if(evidence <> 'samples' and len(all_choices) > 1, all_choices, null) as other_choices
from logs
full join definitions using (task)
where task not in (select task from int_known_task where is_share)  -- where several choices are right
