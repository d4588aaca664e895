"""Importing this gives Gymnasium an id for each installed experience: `sheliak/NAME-v0`."""

from .agents.single import register_envs

register_envs()
