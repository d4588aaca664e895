"""A co-op ninja game: guards who see, hear and search, and a boss."""
