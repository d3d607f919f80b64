"""The commands that add to raw/, which a build never does."""
