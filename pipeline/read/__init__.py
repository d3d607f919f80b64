"""File formats in, plain rows out. Nothing here knows how scores are counted."""
