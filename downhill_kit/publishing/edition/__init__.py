"""A folder of notebooks, made ready to publish. `preparing.Edition` does it."""
