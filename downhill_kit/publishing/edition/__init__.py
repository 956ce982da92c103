"""A folder of notebooks, made ready to publish. `preparing.prepare` does it."""
