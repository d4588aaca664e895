"""Projectiles, blasts, blows, pickups and launch pads."""
