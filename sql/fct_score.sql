-- One row per candidate score, chosen or not. A run gives one for each floor set, as their recipes differ.
--
-- key: score_id
-- references: entry_id -> dim_entry, run_id -> dim_run
-- score_id: An id for the row.
-- floor_set: The set whose recipe made the score; extra where there is no recipe.
-- part_of: The benchmark or group that this is a subtask of.
-- own_normalized: The normalised score, where the members' own floors or the source give it.
-- own_stderr: Its standard error.
-- n_samples: How many items were scored.
-- incomplete: Why the score is only partial; null where it is complete.
-- date: When it ran, or was published.
-- preference: Its place among the entry's candidates: complete, reproducible, on protocol, recent, by path.
-- is_chosen: Whether it comes first among the entry's runs, or among its published numbers.
-- reason: Why it was not chosen, or is only partial.
-- is_conflicting: Whether runs on this same protocol are over three standard errors apart.
with candidates as (
    select
        scores.*,
        runs.entry_id, runs.model, runs.checkpoint, runs.source_file, runs.run_no, runs.date, runs.source_url,
        runs.is_reproducible, runs.has_chat_template,
        runs.kind as source_kind,
        scores.n_shot || '-shot' as shots
    from int_run_score as scores
    inner join dim_run as runs using (run_id)
    union all by name
    select *, false as is_reproducible, false as is_verified
    from int_published_score
),

judged as (
    select
        *,
        hash(concat_ws(' ', run_id, -reported_id, floor_set, benchmark)) as score_id,
        nullif(concat_ws(
            ', ',
            departure,
            if(n_shot <> protocol_shots, n_shot || '-shot in place of ' || protocol_shots || '-shot', null),
            if(has_chat_template, 'a chat template', null)
        ), '') as protocol_note,
        case
            when protocol_note is not null then false
            when n_shot is not null or (protocol_shots is null and floor_set <> 'extra') then true
        end as on_protocol
    from candidates
),

-- Sorting is cheap on these few columns, and dear on all of them.
rivals as (
    select
        score_id,
        hash(entry_id || floor_set || ' ' || benchmark) as contest,
        -- Results that record no shots ran with the task's default.
        hash(concat_ws(' ', task, metric, filter, coalesce(n_shot, protocol_shots), has_chat_template is true))
            as protocol,
        run_id is null as is_published,
        incomplete is not null as is_partial,
        not is_reproducible as lacks_command,
        case on_protocol when true then 0 when false then 2 else 1 end as protocol_order,
        score, stderr_used, date, source_file, run_no, reported_id
    from judged
),

conflicts as (
    select contest, protocol, max((score, stderr_used)) as highest, min((score, stderr_used)) as lowest
    from rivals
    where not is_partial and not is_published and stderr_used is not null
    group by contest, protocol
    having highest[1] - lowest[1] > 3 * sqrt(highest[2] ** 2 + lowest[2] ** 2) + 1e-9
),

ordered as (
    select
        *,
        row_number() over (
            partition by contest
            order by is_partial, lacks_command, protocol_order, date desc nulls last, source_file, run_no desc,
                reported_id
        ) as preference
    from rivals
),

winners as (
    select contest, is_published, min(preference) as preference from ordered group by contest, is_published
),

verdicts as (
    select
        own.score_id,
        own.preference,
        own.preference = best.preference as is_chosen,
        case
            when own.lacks_command > best.lacks_command then 'reproducible'
            when own.protocol_order > best.protocol_order then 'protocol'
            when own.date is distinct from best.date then 'date'
        end as lost_on,
        conflicts.contest is not null and not own.is_partial and not own.is_published as is_conflicting
    from ordered as own
    inner join (ordered inner join winners using (contest, is_published, preference))
        as best using (contest, is_published)
    left join conflicts on conflicts.contest = own.contest and conflicts.protocol = own.protocol
)

select
    score_id, entry_id, model, checkpoint, floor_set, benchmark, part_of, label, score, unit, stderr, stderr_used,
    own_normalized, own_stderr, metric, filter, n_shot, shots, n_samples, incomplete, on_protocol, protocol_note,
    is_reproducible, is_verified, date, preference, is_chosen,
    case
        when incomplete is not null then incomplete
        when is_chosen then null
        when lost_on = 'reproducible' then 'another run is reproducible'
        when lost_on = 'protocol' then coalesce('off protocol: ' || protocol_note,
            'another score is known to be on protocol')
        when lost_on = 'date' then 'another score is more recent'
        else 'an equally good score comes first by path'
    end as reason,
    is_conflicting, source_kind, source_file, source_url, run_id
from judged
inner join verdicts using (score_id)
