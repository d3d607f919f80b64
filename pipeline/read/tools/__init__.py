"""What other evaluation tools write. Each keeps its own names here: sql/2_runs/int_translated.sql looks ours up."""
