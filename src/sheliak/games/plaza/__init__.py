"""Plaza: a crowd that strolls and greets, and a player who may join in."""
