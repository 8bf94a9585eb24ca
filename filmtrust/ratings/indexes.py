"""Indexes that must be written differently on PostgreSQL to do the same job."""

from typing import Any

from django.db import models


class LatestFirst(models.Index):
    """On an owner, a moment and the id. It gives the latest first and the undated last, as SQLite's does anyway."""

    def create_sql(self, model: Any, schema_editor: Any, *args: Any, **kwargs: Any) -> Any:
        statement: Any = super().create_sql(model, schema_editor, *args, **kwargs)
        if schema_editor.connection.vendor == "postgresql":
            statement.parts["columns"].col_suffixes = ["", "NULLS FIRST", ""]
        return statement


class Unsourced(models.Index):
    """On the source, which its condition says is null, and other fields.

    Unless the source leads, SQLite prefers the source's own index. If it does lead, PostgreSQL cannot search this one.
    """

    def create_sql(self, model: Any, schema_editor: Any, *args: Any, **kwargs: Any) -> Any:
        if schema_editor.connection.vendor != "postgresql":
            return super().create_sql(model, schema_editor, *args, **kwargs)
        index = models.Index(fields=self.fields[1:], condition=self.condition, name=self.name)
        return index.create_sql(model, schema_editor, *args, **kwargs)
