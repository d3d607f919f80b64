-- One row per board and family that it awaits.
--
-- key: board, name
-- references: board -> dim_board
-- name: The family.
-- patterns: Globs over model names in small letters, one a line. A match in the same bracket ends the wait.
select board, bracket, name, publisher, patterns
from ref_placeholders
order by line, name
