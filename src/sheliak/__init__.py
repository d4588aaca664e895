"""Sheliak: a modular gameplay framework."""
