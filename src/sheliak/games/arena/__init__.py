"""Arena: a top-down bomb game for four."""
