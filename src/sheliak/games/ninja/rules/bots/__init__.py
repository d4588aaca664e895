"""Bots that play a ninja."""

CLASSES: list[type] = []
