"""The index behind search. SQLite drops triggers when a table is altered, so a change to FilmName must remake them."""

from typing import Any

from django.db import migrations

INDEX = "films_filmname_trigrams"
FORGET = f"INSERT INTO {INDEX}({INDEX}, rowid, key) VALUES ('delete', old.id, old.key);"
LEARN = f"INSERT INTO {INDEX}(rowid, key) VALUES (new.id, new.key);"
STATEMENTS = {
    "sqlite": [
        f"CREATE VIRTUAL TABLE {INDEX} USING fts5(key, content=films_filmname, content_rowid=id, tokenize=trigram)",
        f"CREATE TRIGGER {INDEX}_insert AFTER INSERT ON films_filmname BEGIN {LEARN} END",
        f"CREATE TRIGGER {INDEX}_delete AFTER DELETE ON films_filmname BEGIN {FORGET} END",
        f"CREATE TRIGGER {INDEX}_update AFTER UPDATE ON films_filmname BEGIN {FORGET} {LEARN} END",
    ],
    "postgresql": [
        "CREATE EXTENSION IF NOT EXISTS pg_trgm",
        f"CREATE INDEX {INDEX} ON films_filmname USING gist (key gist_trgm_ops(siglen=128))",
    ],
}


def create_index(apps: Any, schema_editor: Any) -> None:
    for statement in STATEMENTS[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("films", "0001_initial")]
    operations = [migrations.RunPython(create_index)]
