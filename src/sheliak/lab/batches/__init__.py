"""Batches: many bot matches, played in other processes and summed up."""
