"""Everything that reads the marts. No scoring rule lives here."""
