"""The parts of `benchmarks.open_site` that need Django."""
