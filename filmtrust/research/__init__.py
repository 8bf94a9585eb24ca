"""Commands on research files, which need no site."""
