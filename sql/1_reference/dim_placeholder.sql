-- One row per board and family that it awaits.
--
-- key: board, name
-- references: board -> dim_board
-- name: The family.
-- patterns: Globs over model names in small letters, one a line. A match in the same bracket ends the wait.
-- pattern_list: patterns as a list.
select
    board, bracket, name, publisher,
    array_to_string(patterns, chr(10)) as patterns,
    ref_placeholders.patterns as pattern_list
from ref_placeholders
order by line, name
