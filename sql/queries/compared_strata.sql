-- One row per benchmark, task and metric: the sums that a paired test needs.
select
    benchmark,
    member_weight(fixed_weight, count(*)) as weight,
    fixed_weight is null as is_pooled,
    count(*) as n,
    sum(a) as a,
    sum(b) as b,
    sum((a - b) ** 2) as squares,
    count(*) filter (a > b) as only_a,
    count(*) filter (a < b) as only_b,
    bool_and(a in (0, 1) and b in (0, 1)) as is_binary
from compared_items
group by benchmark, fixed_weight, task, metric
order by benchmark, task, metric
