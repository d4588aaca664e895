"""The ninjas: choosing one, their gadgets, going down and getting up."""

CLASSES: list[type] = []
