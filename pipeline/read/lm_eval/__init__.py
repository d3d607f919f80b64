"""What lm-evaluation-harness writes, and the commands that run it."""
