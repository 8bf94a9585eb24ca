"""Runs a whole site from one command."""
