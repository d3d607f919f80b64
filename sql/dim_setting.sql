-- One row per setting of boards.toml's [site] and [h_score].
--
-- key: name
-- name: The setting.
-- value: Its value, or its default.
select name, value
from ref_settings
order by name
