"""Help with aiming on a gamepad."""
