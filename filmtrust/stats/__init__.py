"""Figures about one member's films."""
