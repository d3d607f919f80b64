-- One row per candidate score, chosen or not. A run gives one for each floor set, as their recipes differ.
--
-- key: entry_id, floor_set, benchmark, preference
-- references: entry_id -> dim_entry, run_id -> dim_run
-- floor_set: The set whose recipe made the score; extra where there is no recipe.
-- task: The task whose row this is; null where the score was worked out from members.
-- part_of: The benchmark or group that this is a subtask of.
-- own_normalized: The normalised score, where the members' own floors or the source give it.
-- own_stderr: Its standard error.
-- n_samples: How many items were scored.
-- incomplete: Why the score is only partial; null where it is complete.
-- not_reproducible: What is missing, where it is not reproducible.
-- date: When it ran, or was published.
-- preference: Its place among the entry's candidates: complete, reproducible, on protocol, recent, by path.
-- is_chosen: Whether it comes first among the entry's runs, or among its published numbers.
-- reason: Why it was not chosen, or is only partial.
-- is_conflicting: Whether runs on this same protocol are over three standard errors apart.
with candidates as (
    select
        scores.*,
        runs.entry_id, runs.model, runs.checkpoint, runs.source_file, runs.run_no, runs.date, runs.command,
        runs.harness_commit, runs.source_url, runs.not_reproducible, runs.has_chat_template,
        runs.kind as source_kind,
        scores.n_shot || '-shot' as shots,
        false as is_published
    from int_run_score as scores
    inner join dim_run as runs using (run_id)
    union all by name
    select *, 'a published number, not a run' as not_reproducible, false as is_verified, true as is_published
    from int_published_score
),

judged as (
    select
        *,
        nullif(concat_ws(
            ', ',
            departure,
            if(n_shot <> protocol_shots, format('{}-shot in place of {}-shot', n_shot, protocol_shots), null),
            if(has_chat_template, 'a chat template', null)
        ), '') as protocol_note,
        case
            when protocol_note is not null then false
            when n_shot is not null or (protocol_shots is null and floor_set <> 'extra') then true
        end as on_protocol,
        -- Results that record no shots ran with the task's default.
        hash(is_published, task, metric, filter, coalesce(n_shot, protocol_shots), has_chat_template is true) as protocol
    from candidates
),

conflicts as (
    select entry_id, floor_set, benchmark, protocol, max((score, stderr_used)) as highest, min((score, stderr_used)) as lowest
    from judged
    where incomplete is null and stderr_used is not null and not is_published
    group by all
    having highest[1] - lowest[1] > 3 * sqrt(highest[2] ** 2 + lowest[2] ** 2) + 1e-9
),

ordered as (
    select
        *,
        row_number() over in_order as preference,
        first_value({
            'incomplete': incomplete, 'not_reproducible': not_reproducible, 'on_protocol': on_protocol, 'date': date
        }) over in_order as best
    from judged
    window in_order as (
        partition by entry_id, floor_set, benchmark
        order by
            incomplete is not null, not_reproducible is not null, case on_protocol when true then 0 when false then 2 else 1 end,
            date desc nulls last, source_file, run_no desc, reported_id
    )
)

select
    entry_id, model, checkpoint, floor_set, benchmark, task, part_of, label, score, unit, stderr, stderr_used,
    own_normalized, own_stderr, metric, filter, n_shot, shots, n_samples, incomplete, on_protocol, protocol_note,
    not_reproducible is null as is_reproducible, not_reproducible, is_verified, date, preference,
    preference = min(preference) over (partition by entry_id, floor_set, benchmark, is_published) as is_chosen,
    case
        when incomplete is not null then incomplete
        when is_chosen then null
        when not_reproducible is not null and best.not_reproducible is null then 'another run is reproducible'
        when on_protocol is distinct from best.on_protocol
            then coalesce('off protocol: ' || protocol_note, 'another score is known to be on protocol')
        when date is distinct from best.date then 'another score is more recent'
        else 'an equally good score comes first by path'
    end as reason,
    conflicts.protocol is not null and incomplete is null as is_conflicting,
    source_kind, source_file, source_url, run_id, command, harness_commit
from ordered
left join conflicts using (entry_id, floor_set, benchmark, protocol)
