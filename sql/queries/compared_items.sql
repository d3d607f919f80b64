-- One row per item that the entries $1 and $2 were both scored on.
with items as (
    select logs.entry_id, benchmark, fixed_weight, logs.task, logs.filter, logs.metric, doc_id, doc_hash, items.value
    from fct_item as items
    inner join compared_logs as logs using (source_file, filter, metric)
)

select benchmark, a.fixed_weight, task, metric, doc_id, a.doc_hash, a.value as a, b.value as b
from (from items where entry_id = $1) as a
inner join (from items where entry_id = $2) as b using (benchmark, task, filter, metric, doc_id)
where coalesce(a.doc_hash = b.doc_hash, true)
