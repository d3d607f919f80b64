-- One row per board and architecture that one of its brackets takes.
--
-- key: board, architecture
-- references: board -> dim_board
-- architecture: hybrid, rnn, ssm, transformer, or * for any, unknown too.
select board, bracket, position, architecture
from ref_brackets
order by board, position, architecture
