-- One row per entry, metabench variant and source benchmark, with its answers. {items} is the item files.
select
    entry_id, variant, benchmark, logged_filter is not null as is_logged,
    list((item_key, value) order by doc_id) filter (item_key is not null) as answers
from int_metabench_source as sources
left join (from ({items}) where task like '%metabench%') as items
    on items.source_file = sources.source_file and items.filter = logged_filter and items.metric = sources.metric
group by entry_id, variant, benchmark, logged_filter
order by entry_id, variant
