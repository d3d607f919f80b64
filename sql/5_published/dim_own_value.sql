-- One row per entry and column of the owner's own tables, which are raw/reference/columns*.
--
-- key: entry_id, heading
-- references: entry_id -> dim_entry
-- heading: The column's name, as it was typed.
-- text: The value, where the column is not one of numbers.
-- number: The value, where it is. Lines for several seeds give their mean.
-- unit: The unit that the column's numbers were typed with, such as GB.
-- position: The column's place among those tables' columns.
select entry_id, heading, text, number, unit, position, source_file
from int_own_value
order by position, entry_id
