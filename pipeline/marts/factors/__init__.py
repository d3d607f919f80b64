"""Describes each run once: its factors, and the row of a board that they make."""
