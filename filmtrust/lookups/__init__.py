"""Asks Wikidata and TMDB about films, once an admin has switched them on."""
