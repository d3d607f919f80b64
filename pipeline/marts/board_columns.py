"""The columns of mart_bracket that stand before and after the benchmarks, wherever a board is laid out wide."""

LEADING = ("bracket", "rank", "model", "checkpoint", "architecture", "params", "avg", "avg_stderr", "n_benchmarks")
TRAILING = (
    *("rank_low", "rank_high", "common_avg", "fair_avg", "fair_low", "fair_high"),
    *("status", "reason", "flags", "entry_id"),
)
