"""Setting agents up to use Cardkeep. `agents` and `old_plugins` are the way in."""
