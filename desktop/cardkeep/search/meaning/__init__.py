"""Search by meaning. `passages`, `store` and `files` need nothing of the `semantic` extra."""
