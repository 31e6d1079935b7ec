"""The folder: confinement, transactions, history and watching."""
