"""Predictions for a live site, at two speeds.

A `Snapshot` holds what is slow to compute and shared by everyone. A `View` is the snapshot as one member may see it,
with whatever has changed since, and their `Standpoint` is the small part of that view which is worth storing.
A `Forecaster` scores any film from a snapshot and a standpoint. Members and films go by the caller's own
non-negative ids. Inside, a film goes by its number on the snapshot's `Shelf`, or on the standpoint's after it.
"""
