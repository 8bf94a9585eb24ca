"""Turns the files that members bring into a `History`. Nothing here touches the database."""
