"""Published tables: whose score each cell is, on what, and on which scale."""
