"""Finding notes: by their words, their names and their links."""
