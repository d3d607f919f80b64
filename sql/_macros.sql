-- The formulas and small rules that the steps and queries call.

create macro normalize(score, chance) as 100 * (score - chance) / (100 - chance);

create macro denormalize(normalized, chance) as chance + normalized * (100 - chance) / 100;

-- A difference or an error, from raw points to normalised ones.
create macro normalize_points(points, chance) as points * 100 / (100 - chance);

create macro clamp_if(clamp, normalized) as case when clamp and normalized < 0 then 0 else normalized end;

-- A variant with other items has a floor of its own, wherever its column has one at all.
create macro floor_of(column_chance, own_chance) as if(column_chance is null, null, coalesce(own_chance, column_chance));

-- A score's members, or its source, may have normalised it already.
create macro normalized_score(own_normalized, unit, score, chance, clamp) as
    coalesce(own_normalized, if(unit = 'percent', clamp_if(clamp, normalize(score, chance)), null));

-- A source may give only the normalised score.
create macro raw_score(score, own_normalized, chance) as coalesce(score, denormalize(own_normalized, chance));

create macro normalized_error(own_stderr, unit, stderr, chance) as
    if(unit = 'percent', coalesce(own_stderr, normalize_points(stderr, chance)), null);

-- What a number is multiplied by to be in percent.
create macro percent_scale(unit, is_typed, is_fraction) as
    if(unit = 'percent' and not is_typed and is_fraction, 100, 1);

-- A member of a benchmark has the weight that its recipe fixes, or else its number of items where that is known.
create macro member_weight(fixed_weight, n_items) as coalesce(fixed_weight, n_items, 1);

-- Floating-point sums depend on the order in which threads finish. Decimal sums do not, but must not overflow.
create macro exact_sum(x) as if(max(abs(x)) < 1e18, sum(try_cast(x as decimal(30, 12)))::double, sum(x));

-- The mean of one number is that number, to its last bit.
create macro exact_mean(x) as if(count(x) = 1, min(x), exact_sum(x) / count(x));

-- The same, but unknown if any of them is.
create macro mean_of_all(x) as if(count(x) = count(*), exact_mean(x), null);

-- The error of a mean of n independent scores. It is unknown if any of theirs is.
create macro error_of_mean(error, n) as if(count(error) = n, sqrt(exact_sum(error ** 2)) / n, null);

-- Half of the 95% interval of a mean over seeds, by Student's t. Beyond its table, the series is within 0.1% of it.
create macro seed_margin(stddev, n) as coalesce(stddev / sqrt(n) * coalesce(
    [12.706, 4.303, 3.182, 2.776, 2.571][n - 1], z_95() + 2.372 / (n - 1) + 3.3 / (n - 1) ** 2
), 0);

-- Half of the 95% interval of a row's standing, which covers the sampling of items, its seeds and any estimates in it.
create macro standing_margin(stderr, guess_margin, stddev, n_seeds) as
    sqrt((z_95() * stderr) ** 2 + guess_margin ** 2 + seed_margin(stddev, n_seeds) ** 2);

-- The members, from a list in order of score, that a recipe's `combine` picks. A median may lie between two.
create macro picked(combine, members) as case combine
    when 'max' then members[-1:]
    when 'min' then members[:1]
    when 'median' then members[(len(members) + 1) // 2:len(members) // 2 + 1]
end;

-- Each member is its score, its error, its normalised score and its floor.
create macro mean_of_members(members) as {
    score: list_avg([it[1] for it in members]), stderr_used: list_avg([it[2] for it in members]),
    own_normalized: list_avg([it[3] for it in members]),
    own_stderr: list_avg([normalize_points(it[2], it[4]) for it in members])
};

-- A board takes the mean of its categories' means, or has all its benchmarks in one.
create macro averaged_part(averaged_over, category) as if(averaged_over = 'categories', category, null);

-- The error of a sum. Tasks are independent, but two metrics of one task come from the same answers and err together.
create macro summed_error(error, task) as if(min(task) = max(task), exact_sum(error), sqrt(exact_sum(error ** 2)));

create macro weighted_mean(x, weight) as if(count(*) = 1, min(x), exact_sum(weight * x) / exact_sum(weight));

-- Its error, which is unknown if any of the parts' is.
create macro weighted_error(error, weight, task) as case
    when count(*) = 1 then min(error)
    when count(error) = count(*) then summed_error(weight * error, task) / exact_sum(weight)
end;

-- The standard error that the harness gives a mean of n outcomes of 0 or 1.
create macro binomial_stderr(p, n) as case when n > 1 and p between 0 and 1 then sqrt(p * (1 - p) / (n - 1)) end;

-- The same in percent, for a score that came without one. Half an item keeps it above zero at 0 and 100.
create macro derived_stderr(score, n) as
    case when n > 1 then 100 * binomial_stderr(least(greatest(score / 100, 0.5 / n), 1 - 0.5 / n), n) end;

-- Whether a score is on fewer items than its benchmark has. Versions of a data set may differ by a few.
create macro falls_short(n_scored, n_items) as coalesce(n_scored < 0.99 * n_items, false);

-- Whether a log's items can give a score, as a fraction or in percent, if each one that it lacks scored from 0 to 1.
create macro can_give(score, total, n, n_lacking) as list_bool_or([
    share between total / (n + n_lacking) - 1e-6 and (total + n_lacking) / (n + n_lacking) + 1e-6
    for share in if(score > 1 or n_lacking = 0, [score, score / 100], [score])
]);

-- The codes of a list whose conditions hold: codes([if(is_late, 'late', null), …]).
create macro codes(possible) as [code for code in possible if code is not null];

-- How a score was measured. A setting that is not known is null. `setup` is as pipeline/read/setup.py writes it.
create macro protocol_of(
    tool, shots, metric, filter, variant, has_template, prompt := null, is_early := null, setup := null
) as struct_concat({
    tool: tool::varchar, prompt: prompt::varchar, variant: coalesce(variant::varchar, 'none'), metric: metric::varchar,
    filter: filter::varchar, shots: shots::varchar,
    version: case is_early when true then 'early' when false then 'current' end,
    chat_template: case has_template when true then 'on' when false then 'off' end
}, json_transform(coalesce(setup::varchar, '{}'), '{
    "split": "text", "context_length": "text", "pass_k": "text", "task_args": "text", "system_prompt": "text",
    "multiturn": "text", "sampler": "text", "pattern": "text", "max_gen_toks": "text", "max_length": "text"
}'));

-- One hash for the prompts of a group's tasks, which equals the one that a reader gives the group's own row.
create macro joint_hash(hex) as
    if(count(hex) = count(*), printf('%06x', sum(try_cast('0x' || hex as int))::bigint % (1 << 24)), null);

-- What a recipe asks for. Recipes describe the harness's tasks.
create macro recipe_protocol(shots, metric, filter, allows_template, split := null) as struct_update(
    protocol_of('lm_eval', shots, metric, filter, null, if(allows_template, null, false), is_early := false),
    split := split::varchar
);

-- Two scores were measured alike if this is empty. A setting that is not known differs from no other, and each tool
-- has its own terms for most of them.
create macro differing(a, b) as codes([
    if(a.tool <> b.tool, 'tool', null), if(a.variant <> b.variant, 'variant', null),
    if(a.metric <> b.metric, 'metric', null), if(a.shots <> b.shots, 'shots', null),
    if(a.version <> b.version, 'version', null), if(a.chat_template <> b.chat_template, 'chat_template', null),
    if(coalesce(a.pass_k, '1') <> coalesce(b.pass_k, '1'), 'pass_k', null),
    if(least(a.metric, b.metric) = 'exact_match' and greatest(a.metric, b.metric) = 'f1', 'partial_credit', null)
] || if(a.tool <> b.tool, [], [
    if(a.filter <> b.filter, 'filter', null), if(a.split <> b.split, 'split', null),
    if(a.prompt <> b.prompt and a.variant = b.variant, 'prompt', null),
    if(a.pattern <> b.pattern and a.variant = b.variant and a.filter = b.filter, 'pattern', null),
    if(a.context_length <> b.context_length, 'context_length', null), if(a.task_args <> b.task_args, 'task_args', null),
    if(a.system_prompt <> b.system_prompt, 'system_prompt', null), if(a.multiturn <> b.multiturn, 'multiturn', null),
    if(a.sampler <> b.sampler, 'sampler', null), if(a.max_gen_toks <> b.max_gen_toks, 'max_gen_toks', null),
    if(a.max_length <> b.max_length, 'max_length', null)
]));

-- Of the settings in which scores differ, these make one a score of something else, and not another way to the same.
create macro is_of_something_else(settings) as
    list_has_any(settings, ['split', 'pass_k', 'context_length', 'partial_credit']);

create macro as_map(fields) as fields::map(varchar, varchar);

create macro changes(a, b) as [{setting: key, a: a[key], b: b[key]} for key in map_keys(a) if a[key] <> b[key]];

-- The differing settings with their two values, for a message.
create macro differences(a, b) as [
    {setting: key, a: coalesce(as_map(a)[key], '1'), b: coalesce(as_map(b)[key], '1')}
    for key in struct_keys(a) if key in differing(a, b)
];

-- A key that runs share which were measured alike in all that most files record. The rest is taken to be the recipe's.
create macro protocol_key(own, recipe) as hash(
    own.tool, own.variant, own.metric, own.filter, coalesce(own.shots, recipe.shots), coalesce(own.version, 'current'),
    coalesce(own.chat_template, 'off'), if(own.split <> recipe.split, own.split, null), own.context_length,
    coalesce(own.pass_k, '1')
);

-- Scores of one contest are of one entry, and have the same main settings and the same extent.
create macro contest_of(entry_id, floor_set, benchmark, way, extent) as hash(entry_id, floor_set, benchmark, way, extent);

-- A column's protocol fills in what its recipe leaves open.
create macro filled_in(recipe, usual) as struct_update(
    usual, tool := recipe.tool, variant := recipe.variant, version := recipe.version, pass_k := null::varchar,
    metric := coalesce(recipe.metric, usual.metric), filter := coalesce(recipe.filter, usual.filter),
    shots := coalesce(recipe.shots, usual.shots), chat_template := coalesce(recipe.chat_template, usual.chat_template),
    split := coalesce(recipe.split, usual.split)
);

-- A name for the column of a score that is shown beside its benchmark's, from what it has that the column has not.
create macro beside_name(benchmark, own, settings) as nullif(concat_ws(
    '_', if('variant' in settings, if(own.variant = 'none', benchmark || '_itself', own.variant), benchmark),
    if('split' in settings, own.split, null), if('context_length' in settings, own.context_length, null),
    if('pass_k' in settings, 'pass@' || coalesce(own.pass_k, '1'), null),
    if('partial_credit' in settings, own.metric, null)
), benchmark);

-- Which items a score is on: null for a whole one, and else a text that equal parts share.
create macro extent_of(n_found, n_parts, is_cut, item_limit, n_samples) as
    if(n_found >= n_parts and not is_cut, null, concat_ws(' ', n_found, coalesce(item_limit, n_samples::double)));

-- A key that sorts the latest run first, and then by path.
create macro recency(date, source_file, run_no) as {date: -epoch_us(date), path: source_file, place: -run_no};

-- The first field in which two structs differ.
create macro first_difference(a, b) as struct_keys(a)[list_position([
    pair[1] is distinct from pair[2] for pair in list_zip(map_values(as_map(a)), map_values(as_map(b)))
], true)];

create macro version_name(tool) as coalesce(nullif(tool, 'lm_eval'), 'harness');

-- The general sets describe tasks as the harness runs them by default. `extra` holds the scores that have no recipe.
create macro is_general_set(floor_set) as floor_set in ('core', 'extended', 'extra');

-- A metric that no reference table lists comes after all those that one does.
create macro unlisted_order() as 1000000;

-- Of a task's filters, this one forgives a wrong format. It is logged last.
create macro is_lenient(filter) as filter in ('flexible-extract', 'flexible_extract');

-- The place of the first choice of `--metric` that asks for this metric or filter, on a task that has these names.
create macro choice_no(choices, names, measure) as
    list_min([list_position(choices, choice) for choice in [measure] || [name || '=' || measure for name in names]]);

-- A filter fails a model when it costs over ten points against another.
create macro fails_format(strict_score, lenient_score) as lenient_score - strict_score > 10;

-- Whether a score's run also has it by the filter that its column takes in place of the usual one.
create macro has_better_filter(better_filter, other_filters) as (better_filter in other_filters) is true;

-- Whether two metrics are a generated and a most likely answer to the same questions, as where an API gives no odds.
create macro is_other_way(metric, other) as
    greatest(metric, other) = 'exact_match' and least(metric, other) in ('acc', 'acc_norm');

-- Some forks end a task's name with the versions of the task and its prompt, as in jnli-1.1-0.2.
create macro unversioned(task) as regexp_replace(task, '(-\d+(\.\d+)+){2}$', '');

-- One benchmark is often run as a task for each prompt: NAME_p0, NAME_prompt_1. This gives NAME, or else null.
create macro prompted(task) as nullif(regexp_extract(task, '^(.+)[-_](p|prompt[-_]?)\d+$', 1), '');

-- A few tasks of a group each count, where they were run by themselves. More would outvote the other benchmarks.
create macro are_few(tasks) as
    len(tasks) <= 4 and list_unique([coalesce(prompted(task), task) for task in tasks]) = len(tasks);

-- A name without what people put between its words.
create macro letters(name) as replace(replace(name, '_', ''), '-', '');

create macro alphanumeric(name) as regexp_replace(name, '[^\pL\pN]', '', 'g');

-- A key that sorts ruler_8192 before ruler_16384.
create macro in_number_order(name) as (regexp_replace(name, '\d.*', ''), len(regexp_extract(name, '\d+')), name);

create macro entry_id_of(model, checkpoint) as md5(model || chr(10) || coalesce(checkpoint, ''))[:16];

-- The count that a pattern's two groups find in a text: a number, and perhaps its k, m, b or t.
create macro count_in(text, pattern) as try_cast(
    try_cast(regexp_extract(text, pattern, 1) as double)
    * 1000 ** instr('kmbt', coalesce(nullif(regexp_extract(text, pattern, 2), ''), '-')) as bigint
);

create macro is_glob(name) as regexp_matches(name, '[*?[]');

create macro folder_of(source_file) as regexp_replace(source_file, '/?[^/]*$', '');

create macro full_name(model, checkpoint) as concat_ws('@', model, checkpoint);

-- The benchmarks of some scores, for a message. An extra one is mostly a catalogued one under its task's name.
create macro benchmark_names(benchmark, floor_set) as
    list_sort(coalesce(list(distinct benchmark) filter (floor_set <> 'extra'), list(distinct benchmark)));

create macro first_few(texts) as
    array_to_string([text[:80] for text in texts[:3]], ', ')
    || if(len(texts) > 3, format(', {} more', len(texts) - 3), '');

-- The standard deviation over seeds of each key's mean of its parts' means.
-- `terms` has a key, a part, the slope from raw points to the mean's, and seed_scores.
-- A seed that is lucky on one benchmark tends to be so on the others, so each seed's deviations are summed first.
-- Where a seed lacks a benchmark it has no mean of its own, so this is the deviation that would give the same error.
create macro seed_spread(terms) as table
    select key, max(n) as n_seeds, sqrt(max(n) * exact_sum(error ** 2)) as stddev
    from (
        select key, max(n) as n, exact_sum(weight * (own.score - mean) / sqrt(n * (n - 1))) as error
        from (
            select
                key, len(seed_scores) as n, unnest(seed_scores) as own,
                list_avg([it.score for it in seed_scores]) as mean,
                slope / count(*) over (partition by key, part)
                    / count(distinct coalesce(part, '')) over (partition by key) as weight
            from query_table(terms)
        )
        group by key, own.seed
    )
    group by key;

-- Whether a response ran out of tokens. Where its reader could not tell, its length does.
create macro has_run_out(ran_out, is_open, n_tokens, open_from, closed_from) as
    coalesce(ran_out, n_tokens >= if(is_open, open_from, coalesce(closed_from, 'infinity')));

-- Whether a metric's items can be called right or wrong: they run from 0 to 1, and more is better.
create macro gives_marks(item_scale, item_falls) as (item_scale = 100 and not item_falls) is true;

-- A failed answer's first cause. A loop uses up the budget, and a response that is cut off has no answer to find.
create macro failure_of(is_looping, is_cut_off, is_empty, is_unparsed) as case
    when is_looping then 'looping' when is_cut_off then 'cut_off' when is_empty then 'empty' when is_unparsed then 'unparsed'
end;

create macro failure_counts(failure, n) as {
    looping: sum(if(failure = 'looping', n, 0))::bigint, cut_off: sum(if(failure = 'cut_off', n, 0))::bigint,
    empty: sum(if(failure = 'empty', n, 0))::bigint, unparsed: sum(if(failure = 'unparsed', n, 0))::bigint
};

create macro summed_failures(looping, cut_off, empty, unparsed) as {
    looping: sum(looping)::bigint, cut_off: sum(cut_off)::bigint, empty: sum(empty)::bigint, unparsed: sum(unparsed)::bigint
};

create macro mean_over_items(x, n_items) as exact_sum(x * n_items) / sum(if(x is null, null, n_items));

-- Whether failed answers are enough of the wrong or the lost ones to speak of unasked.
create macro is_large_share(n_failed, n_wrong) as n_failed > 0 and n_failed >= 0.2 * n_wrong;

-- Whether they are so over the logs of a score, and could move it by a point.
create macro is_failing(n_failed, n_wrong, max_rise, n_items) as
    (is_large_share(sum(n_failed), sum(n_wrong)) and mean_over_items(max_rise, n_items) >= 1) is true;
