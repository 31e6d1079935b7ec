"""Text to note and back: properties, links, sections, file names, secrets. No I/O."""
