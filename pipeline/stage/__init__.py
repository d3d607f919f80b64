"""Turns the files under raw/ into validated Parquet, redoing only what changed."""
