"""Syncing a vault through the person's own git."""
