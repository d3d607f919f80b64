-- The rows of compared_scores that a gate or a recovery may use, where $1 is the baseline. A score goes if it is only a
-- part or a printed copy of another, or if the baseline has measured the same thing again since.
--
-- family: The benchmark on the board.
-- benchmark: The same, or the variant's own name where it is not the entry's first.
with scores as (
    from compared_scores
    left join (select run_id, run_no from dim_run) using (run_id)
),

standing as (
    from scores as own
    where not exists (
        from scores as other
        where (other.entry_id, other.benchmark) = (own.entry_id, own.benchmark) and other.score_id <> own.score_id
            and len(differing(own.protocol, other.protocol)) = 0
            and (
                (not own.is_complete and own.source_file in other.other_files)
                or own.extent is not distinct from other.extent and (
                    (own.source_kind, other.source_kind) = ('console', 'results') and own.date is null
                        and abs(own.score - other.score) <= 0.0051
                    or own.entry_id = $1
                        and if(own.source_file = other.source_file, other.run_no > own.run_no, other.date > own.date)
                )
            )
    )
),

named as (
    select
        *,
        protocol['variant'] <> first(protocol['variant']) over (
            partition by entry_id, benchmark order by protocol['variant'] <> 'none', preference, score_id
        ) as is_second
    from standing
)

select
    * exclude (is_second, other_files) replace (
        if(is_second, protocol['variant'], benchmark) as benchmark,
        if(is_second, protocol['variant'], name) as name,
        can_count and not is_second as can_count,
        true as is_latest
    )
from named
