"""Reading the transcripts that agents write, each into one common form. Files are only read."""
