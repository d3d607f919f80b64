-- One row per flag that a row of a board can carry.
--
-- key: flag
-- flag: The flag, as in mart_bracket.
-- letter: A code of one character.
-- word: How the terminal marks the row; null where it names the setting that differs instead.
-- meaning: What it says about the row.
select flag, letter, meaning, position, word
from (
    values
    (1, 'typed', 'T', 'typed', 'typed in, not read from a results file'),
    (2, 'unconfirmed', 'U', 'unconfirmed', 'published, and not checked against the lab''s own source'),
    (3, 'off_protocol', 'O', null, 'a score''s settings differ from its recipe''s or its column''s'),
    (4, 'conflicting_runs', 'C', 'conflict', 'two of its runs disagree, so one may be broken'),
    (5, 'partial', 'P', 'partial', 'has a score on only part of its benchmark'),
    (6, 'model_from_folder', 'F', 'unnamed', 'named after its path'),
    (7, 'integrity_count', '!', 'suspect', 'no whole number of right answers gives its score'),
    (8, 'integrity_stderr', '!', 'suspect', 'a standard error doesn''t fit its score'),
    (9, 'integrity_group', '!', 'suspect', 'a group''s score isn''t the mean of its tasks'),
    (10, 'integrity_size', '!', 'suspect', 'a run has the wrong number of items for its benchmark'),
    (11, 'integrity_duplicate', '!', 'duplicate', 'another model has the same scores'),
    (12, 'integrity_samples', '!', 'contradicted', 'its samples give another score'),
    (13, 'lighteval', 'l', 'lighteval', 'measured by lighteval, with its own prompts'),
    (14, 'inspect', 'i', 'Inspect', 'measured by Inspect, with its own prompts'),
    (15, 'opencompass', 'o', 'OpenCompass', 'measured by OpenCompass, with its own prompts'),
    (16, 'helm', 'h', 'HELM', 'measured by HELM, with its own prompts')
) as flags (position, flag, letter, word, meaning)
order by position
