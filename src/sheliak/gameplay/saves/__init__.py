"""Save slots, and travel between experiences."""
