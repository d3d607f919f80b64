"""Writes three demonstration tasks and two quantised copies of GPT-2 into the current folder. run.sh calls it."""

from pydoc_data.topics import topics

import torch
from generated import agreement, recall, write_tasks
from transformers import AutoModelForCausalLM, AutoTokenizer

MODEL = "openai-community/gpt2"


def rounded(weights: torch.Tensor, bits: int, group: int = 128) -> torch.Tensor:
    """Each weight at the nearest of the levels that span its group of inputs."""
    groups = weights.reshape(-1, group, weights.shape[1])
    low = groups.amin(1, keepdim=True)
    step = (groups.amax(1, keepdim=True) - low) / (2**bits - 1)
    return (low + step * ((groups - low) / step).round()).reshape(weights.shape)


write_tasks([agreement, recall], [" ".join(text.split())[:2000] for _, text in sorted(topics.items())[:20]])

for bits in (8, 4):
    model = AutoModelForCausalLM.from_pretrained(MODEL)
    for weights in model.transformer.h.parameters():
        if weights.ndim == 2:
            weights.data = rounded(weights.data, bits)
    model.save_pretrained(f"gpt2-w{bits}")
    AutoTokenizer.from_pretrained(MODEL).save_pretrained(f"gpt2-w{bits}")
