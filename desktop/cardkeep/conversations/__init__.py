"""Past conversations: the private copy of what was said, kept in step and searched."""
