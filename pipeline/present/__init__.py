"""Data in, text out: the terminal, exports and the site. No scoring rule lives here."""
