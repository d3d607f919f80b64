"""The steps that SQL cannot serve: parsing a command, searching, and fitting a model."""
