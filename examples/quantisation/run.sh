#!/bin/sh
# Makes results/ again. Run it in an empty folder, with lm-eval[hf] installed.
set -eu
PYTHONPATH="$(dirname "$0")/../demo_tasks" python "$(dirname "$0")/prepare.py"
for model in openai-community/gpt2 gpt2-w8 gpt2-w4; do
    set -- --model hf --model_args "pretrained=$model" --include_path tasks --device cpu --output_path results
    lm_eval "$@" --tasks demo_agreement,demo_recall --batch_size 32 --log_samples
    lm_eval "$@" --tasks demo_prose
done
gzip -9n results/*/samples_*.jsonl
