"""Predictions for a live site, at two speeds.

A `Snapshot` holds what is slow to compute and shared by everyone. A `Circle` is one member's small view of it,
with whatever has changed since. A `Forecaster` scores any film from the two. Members and films are numbered by
the caller's own non-negative ids, so there is no map to keep in step.
"""
