"""Compiled functions on the arrays that `layout` describes. Nothing here is public."""
