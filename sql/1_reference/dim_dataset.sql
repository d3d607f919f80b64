-- One row per benchmark whose data set on the Hugging Face Hub is known.
--
-- key: benchmark
-- hub_id: The data set's id on the hub.
-- config: Its configuration; null where it has only one, or the benchmark takes several.
-- split: The split that the harness scores; null where it scores several.
select benchmark, hub_id, config, split
from ref_datasets
order by benchmark
