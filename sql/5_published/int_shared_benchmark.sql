-- One row per board, bracket and benchmark that counts for every ranked row there.
with ranked as (
    select board, bracket, entry_id, count(*) over (partition by board, bracket) as n_ranked
    from int_rank
    where status = 'ranked'
)

select board, bracket, benchmark, count(*) over (partition by board, bracket) as n_shared
from ranked
inner join int_counted using (board, entry_id)
where counted
group by board, bracket, benchmark, n_ranked
having count(*) = n_ranked
