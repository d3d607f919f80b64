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

-- A board takes the mean of its categories' means, or has all its benchmarks in one.
create macro averaged_part(averaged_over, category) as if(averaged_over = 'categories', category, null);

-- The error of a sum. Tasks are independent, but two metrics of one task come from the same answers and err together.
create macro summed_error(error, task) as if(min(task) = max(task), exact_sum(error), sqrt(exact_sum(error ** 2)));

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

-- A run is complete when it has every part of the benchmark and was not cut short.
create macro is_complete_run(n_found, n_parts, is_cut) as n_found >= n_parts and not is_cut;

-- A run's label is its variant. A published label is mostly just the benchmark's name as printed.
create macro variant_of(run_id, protocol_codes, label) as
    if(run_id is not null or 'variant' in protocol_codes, label, null);

-- How a score was measured. A setting that is not known is null, and differs from no other.
create macro protocol_of(shots, metric, filter, variant, has_chat_template, tool, prompt_hash) as map {
    'tool': tool, 'prompt': prompt_hash,
    'shots': shots, 'metric': metric, 'filter': filter, 'variant': coalesce(variant, 'none'),
    'chat_template': case has_chat_template when true then 'on' when false then 'off' end
};

create macro version_name(tool) as coalesce(nullif(tool, 'lm_eval'), 'harness');

create macro differences(a, b) as [{setting: key, a: a[key], b: b[key]} for key in map_keys(a) if a[key] <> b[key]];

-- The general sets describe tasks as the harness runs them by default. `extra` holds the scores that have no recipe.
create macro is_general_set(floor_set) as floor_set in ('core', 'extended', 'extra');

-- A metric that no reference table lists comes after all those that one does.
create macro unlisted_order() as 1000000;

-- Of a task's filters, this one forgives a wrong format. It is logged last.
create macro is_lenient(filter) as filter in ('flexible-extract', 'flexible_extract');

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

-- The codes of a list whose conditions hold: codes([if(is_late, 'late', null), …]).
create macro codes(possible) as [code for code in possible if code is not null];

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
