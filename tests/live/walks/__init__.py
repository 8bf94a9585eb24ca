"""Each walks one area of a served site with the simulated community, as its admin."""
