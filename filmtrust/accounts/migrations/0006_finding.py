from typing import Any

from django.db import migrations, models

TRIGRAMS = "accounts_member_trigrams"


def create_index(apps: Any, schema_editor: Any) -> None:
    if schema_editor.connection.vendor == "postgresql":
        columns = "UPPER(username::text) gin_trgm_ops, search_key gin_trgm_ops"
        schema_editor.execute(f"CREATE INDEX {TRIGRAMS} ON accounts_member USING gin ({columns})")


class Migration(migrations.Migration):
    dependencies = [("accounts", "0005_vouching"), ("films", "0002_trigram_index")]

    operations = [
        migrations.AddIndex("member", models.Index(fields=["username", "search_key"], name="people_by_name")),
        migrations.RunPython(create_index, lambda _, editor: editor.execute(f"DROP INDEX IF EXISTS {TRIGRAMS}")),
    ]
