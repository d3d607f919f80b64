"""The tables that a maintainer edits: floors, recipes, boards, models and prices."""
