"""Tools for studying games: scenario tests."""
