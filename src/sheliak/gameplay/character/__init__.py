"""How a character looks, and the sounds and marks that it makes."""
