"""Runs the steps that make the marts, and puts the result in place."""
