"""Third-person shooting: weapons, bots and Elimination."""
