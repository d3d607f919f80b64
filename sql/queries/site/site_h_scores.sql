-- The H-Score's inputs for the entries in `h_scored`, with where each is from. Of the omitted ones, it has only those
-- of a benchmark that counts at other shots.
with sources as (
    select distinct on (entry_id, benchmark, source_file, score)
        entry_id, benchmark, source_file, score, source_kind, tool, label, protocol_codes, combination, is_conflicting
    from (
        select
            entry_id, benchmark, source_file, score, source_kind, tool, label, protocol_codes, combination,
            is_conflicting, floor_set, score_id
        from fct_score
        union all by name
        select entry_id, benchmark, source_file, score, source_type as source_kind, tool from mart_reported
    )
    semi join h_scored using (entry_id)
    order by entry_id, benchmark, source_file, score, floor_set nulls last, score_id
)

select
    entry_id,
    to_json({
        setting: setting, benchmark: benchmark, shots: shots, status: status, source_kind: source_kind, tool: tool,
        label: label, protocol_codes: coalesce(protocol_codes, []), combination: combination,
        is_conflicting: is_conflicting, is_complete: true
    }) as about,
    score
from mart_hscore_input
left join sources using (entry_id, benchmark, source_file, score)
where benchmark in (select benchmark from mart_hscore_input where status <> 'omitted')
    and entry_id in (select entry_id from h_scored)
order by entry_id, setting
