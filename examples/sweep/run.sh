#!/bin/sh
# Makes runs/ and speeds.csv again. Run it in an empty folder, with lm-eval[hf] installed.
set -eu
PYTHONPATH="$(dirname "$0")/../demo_tasks" python "$(dirname "$0")/train.py"
for weights in weights/*; do
    lm_eval --model hf --model_args "pretrained=$weights" --include_path tasks --device cpu --batch_size 64 \
        --tasks demo_agreement,demo_facts,demo_prose --output_path "runs/$(basename "$weights" | tr - /)/results.json"
done
