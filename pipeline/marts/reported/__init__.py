"""The step that reads meaning into published tables: whose score each cell is, on what, and on which scale."""
