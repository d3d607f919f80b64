"""The statistics that SQL cannot do."""
