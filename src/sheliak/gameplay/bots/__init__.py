"""Bots: a pilot that sends commands, and the tree tasks that tell it what to do."""
