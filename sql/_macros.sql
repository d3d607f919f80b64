-- The formulas and small rules that the steps and queries call.

create macro normalize(score, chance) as 100 * (score - chance) / (100 - chance);

create macro denormalize(normalized, chance) as chance + normalized * (100 - chance) / 100;

-- A difference or an error, from raw points to normalised ones.
create macro normalize_points(points, chance) as points * 100 / (100 - chance);

create macro clamp_if(clamp, normalized) as case when clamp and normalized < 0 then 0 else normalized end;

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

-- Half of the 95% interval of a row's standing, which covers the sampling of items and any estimates in it.
create macro standing_margin(stderr, guess_margin) as sqrt((z_95() * stderr) ** 2 + guess_margin ** 2);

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

-- How a score was measured. A setting that is not known is null.
create macro protocol_of(tool, shots, metric, filter, variant, has_template, prompt := null, is_early := null) as {
    tool: tool::varchar, prompt: prompt::varchar, variant: coalesce(variant::varchar, 'none'), metric: metric::varchar,
    filter: filter::varchar, shots: shots::varchar,
    version: case is_early when true then 'early' when false then 'current' end,
    chat_template: case has_template when true then 'on' when false then 'off' end
};

-- What a recipe asks for. Recipes describe the harness's tasks.
create macro recipe_protocol(shots, metric, filter, allows_template) as
    protocol_of('lm_eval', shots, metric, filter, null, if(allows_template, null, false), is_early := false);

-- Two scores were measured alike if this is empty. A setting that is not known differs from no other.
create macro differing(a, b) as codes([
    if(a.tool <> b.tool, 'tool', null), if(a.prompt <> b.prompt, 'prompt', null),
    if(a.variant <> b.variant, 'variant', null), if(a.metric <> b.metric, 'metric', null),
    if(a.filter <> b.filter and (a.tool <> b.tool) is not true, 'filter', null), if(a.shots <> b.shots, 'shots', null),
    if(a.version <> b.version, 'version', null), if(a.chat_template <> b.chat_template, 'chat_template', null)
]);

create macro as_map(fields) as fields::map(varchar, varchar);

create macro changes(a, b) as [{setting: key, a: a[key], b: b[key]} for key in map_keys(a) if a[key] <> b[key]];

-- The differing settings with their two values, for a message.
create macro differences(a, b) as [it for it in changes(as_map(a), as_map(b)) if it.setting in differing(a, b)];

-- A key that runs which were measured alike share. What a file doesn't record is taken to be as it is by default.
create macro protocol_key(protocol, default_shots) as hash(struct_update(
    protocol, shots := coalesce(protocol.shots, default_shots), version := coalesce(protocol.version, 'current'),
    chat_template := coalesce(protocol.chat_template, 'off')
));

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

create macro lenient_if(is_asked, filter) as if(is_asked and filter = 'strict-match', 'flexible-extract', filter);

-- A strict filter fails a model when it costs over ten points.
create macro fails_format(strict_score, lenient_score) as lenient_score - strict_score > 10;

-- Whether two metrics are a generated and a most likely answer to the same questions, as where an API gives no odds.
create macro is_other_way(metric, other) as
    greatest(metric, other) = 'exact_match' and least(metric, other) in ('acc', 'acc_norm');

-- Some forks end a task's name with the versions of the task and its prompt, as in jnli-1.1-0.2.
create macro unversioned(task) as regexp_replace(task, '(-\d+(\.\d+)+){2}$', '');

-- One benchmark is often run as a task for each prompt: NAME_p0, NAME_prompt_1. This gives NAME, or else null.
create macro prompted(task) as nullif(regexp_extract(task, '^(.+)[-_](p|prompt[-_]?)\d+$', 1), '');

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
