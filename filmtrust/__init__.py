"""The FilmTrust site. docs/architecture.md maps the apps."""
