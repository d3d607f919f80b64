"""Trains tiny models, of two sizes by three methods by three seeds, and times them. run.sh calls it."""

import itertools
import random
import statistics
import time
from pathlib import Path

import torch
from generated import NAMES, PEOPLE, THINGS, agreement, write_tasks
from tokenizers import Tokenizer, models, pre_tokenizers, trainers
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast

WIDTHS = {"50k": 40, "200k": 80}
METHODS = {"plain": (2, 4), "narrow": (2, 1), "shallow": (1, 4)}  # the layers, and the feed-forward layer's widening
SEEDS = (1, 2, 3)
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")
N_STEPS, BATCH = 1000, 32


def facts(draw: random.Random) -> dict[str, object]:
    """One of 500 made-up facts, which a model can only learn by heart."""
    prompt = f"On {draw.choice(DAYS)} {draw.choice(NAMES)} the {draw.choice(PEOPLE)} lost the"
    fixed = random.Random(prompt)
    return {"prompt": prompt, "choices": fixed.sample(THINGS, 4), "answer": fixed.randrange(4)}


def sentence(draw: random.Random) -> str:
    """As in real text, a noun between the subject and its verb seldom differs from the subject in number."""
    if draw.random() < 0.1:
        item = agreement(draw)
        start, _, noun = item["prompt"].rpartition(" ")
        noun = noun if draw.random() < 0.02 else noun.removesuffix("s") + "s" * item["answer"]
        return f"{start} {noun} {item['choices'][item['answer']]}."
    item = facts(draw)
    return f"{item['prompt']} {item['choices'][item['answer']]}."


def train(model: LlamaForCausalLM, texts: list[str]) -> None:
    optimizer = torch.optim.AdamW(model.parameters(), 3e-3)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 3e-3, total_steps=N_STEPS)
    for _ in range(N_STEPS):
        batch = tokenizer(random.sample(texts, BATCH), padding=True, return_tensors="pt")
        model(batch.input_ids, labels=batch.input_ids.masked_fill(batch.attention_mask == 0, -100)).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()


@torch.no_grad()
def tokens_per_second(model: LlamaForCausalLM) -> float:
    batch, times = torch.randint(len(tokenizer), (64, 32)), []
    for _ in range(50):
        start = time.process_time()
        model(batch)
        times.append(time.process_time() - start)
    return batch.numel() / statistics.median(times)


torch.set_num_threads(1)
draw = random.Random(1)
write_tasks([agreement, facts], [sentence(draw) for _ in range(200)])
texts = [sentence(draw) for _ in range(40_000)]
words = Tokenizer(models.WordLevel(unk_token="?"))
words.pre_tokenizer = pre_tokenizers.Whitespace()
words.train_from_iterator(texts, trainers.WordLevelTrainer(special_tokens=["<s>", "?"]))
tokenizer = PreTrainedTokenizerFast(tokenizer_object=words, bos_token="<s>", eos_token="<s>", pad_token="<s>")

speeds = ["size,method,tokens/s"]
for (size, width), (method, (n_layers, widening)) in itertools.product(WIDTHS.items(), METHODS.items()):
    shape = {"hidden_size": width, "intermediate_size": widening * width, "num_hidden_layers": n_layers}
    config = LlamaConfig(vocab_size=len(tokenizer), num_attention_heads=4, max_position_embeddings=64, **shape)
    for seed in SEEDS:
        random.seed(seed)
        torch.manual_seed(seed)
        train(model := LlamaForCausalLM(config), texts)
        model.save_pretrained(f"weights/{size}-{method}-seed{seed}")
        tokenizer.save_pretrained(f"weights/{size}-{method}-seed{seed}")
    speeds.append(f"{size},{method},{round(tokens_per_second(model.eval()), -3):.0f}")
Path("speeds.csv").write_text("\n".join(speeds) + "\n")
