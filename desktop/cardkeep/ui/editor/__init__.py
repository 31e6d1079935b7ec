"""The editor of one note."""
