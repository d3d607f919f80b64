"""The declarations of the staged tables: their columns, keys and bounds."""
