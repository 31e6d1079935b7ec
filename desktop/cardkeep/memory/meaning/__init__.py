"""Search by meaning for one vault: getting the model, and keeping vectors in step with cards."""
