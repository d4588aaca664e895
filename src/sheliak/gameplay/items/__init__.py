"""Items, inventories, the quick bar and weapons."""
