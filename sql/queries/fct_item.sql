-- One row per item, filter and metric of a samples log. {items} is the item files.
select source_file, entry_id, model, checkpoint, totals.task, doc_id, doc_hash, totals.filter, metric, items.value
from ({items}) as items
inner join fct_item_total as totals using (source_file, metric)
where items.filter = totals.logged_filter
