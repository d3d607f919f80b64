# A 40-item demonstration, not a benchmark. Run it from the repository's root.
task: demo_capitals
dataset_path: json
dataset_kwargs:
  data_files:
    test: examples/demo_tasks/demo_capitals.jsonl
test_split: test
output_type: multiple_choice
doc_to_text: prompt
doc_to_choice: choices
doc_to_target: answer
metric_list:
  - {metric: acc, aggregation: mean, higher_is_better: true}
  - {metric: acc_norm, aggregation: mean, higher_is_better: true}
metadata:
  version: 1.0
