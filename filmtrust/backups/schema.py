"""The tables that a set of migrations makes, which may be an earlier version's."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from django.apps import apps
from django.core.management.sql import emit_post_migrate_signal, emit_pre_migrate_signal
from django.db import connection, models
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from filmtrust.jobs.models import Heartbeat

Version = frozenset[tuple[str, str]]
"""The app and name of each migration that has been applied."""


class Form(Enum):
    """How a backup holds a value, whatever the database. These are SQLite's forms, as Django writes them."""

    NUMBER = auto()
    TEXT = auto()
    BYTES = auto()
    FLAG = auto()  # 0 or 1
    TIME = auto()  # "2001-02-03 04:05:06.000007" in UTC, with no fraction if it is 0
    DATE = auto()  # "2001-02-03"
    UUID = auto()  # 32 hex digits
    JSON = auto()  # text


_FORMS = (
    (models.IntegerField | models.FloatField, Form.NUMBER),
    (models.CharField | models.TextField, Form.TEXT),
    (models.BinaryField, Form.BYTES),
    (models.BooleanField, Form.FLAG),
    (models.DateTimeField, Form.TIME),
    (models.DateField, Form.DATE),
    (models.UUIDField, Form.UUID),
    (models.JSONField, Form.JSON),
)


@dataclass(frozen=True)
class Table:
    name: str
    key: str
    columns: dict[str, Form]
    is_derived: bool


def latest() -> Version:
    return frozenset(_loader().graph.nodes)


def of_database() -> Version:
    return frozenset(MigrationRecorder(connection).applied_migrations())


def present_tables() -> list[Table]:
    """The site's own, as a database may hold other programs' too."""
    version = of_database()
    known = tables(version & latest())
    return known if version <= latest() else _inspected(version, known)


def is_whole(version: Version) -> bool:
    """Whether it holds every migration that its own depend on."""
    return all(parent.key in version for key in version for parent in _loader().graph.node_map[key].parents)


@cache
def tables(version: Version) -> list[Table]:
    derived = {model._meta.db_table for model in apps.get_models() if getattr(model, "is_derived", False)}
    derived.add(Heartbeat._meta.db_table)
    found = []
    for model in _loader().project_state(sorted(version)).apps.get_models(include_auto_created=True):
        meta = model._meta
        if meta.managed and not meta.proxy:
            columns = dict(sorted((str(field.column), _form(field)) for field in meta.local_concrete_fields))
            found.append(Table(meta.db_table, str(meta.pk.column), columns, meta.db_table in derived))
    return sorted(found, key=lambda table: table.name)


def names(found: Iterable[Table]) -> list[str]:
    return [table.name for table in found]


def search_indexes() -> tuple[str, ...]:
    """SQLite's. Each looks like a table, and has others whose names start with its own."""
    if connection.vendor != "sqlite":
        return ()
    with connection.cursor() as cursor:
        cursor.execute("SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL TABLE % fts5(%'")
        return tuple(name for (name,) in cursor.fetchall())


def migrate(version: Version) -> None:
    """Applies what is missing of `version`, inside the caller's transaction."""

    def settle(action: str, *_: object) -> None:
        if action == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()  # as a commit would: a table with checks pending cannot be altered

    executor = MigrationExecutor(connection, settle)
    leaves = executor.loader.graph.leaf_nodes()
    plan = [(step, False) for step, _ in executor.migration_plan(leaves) if (step.app_label, step.name) in version]
    if plan:
        emit_pre_migrate_signal(0, False, connection.alias, plan=plan)
        state = executor.migrate(leaves, plan)
        state.clear_delayed_apps_cache()
        emit_post_migrate_signal(0, False, connection.alias, apps=state.apps, plan=plan)


@cache
def _loader() -> MigrationLoader:
    return MigrationLoader(None)


def _inspected(version: Version, known: list[Table]) -> list[Table]:
    """For a site that a newer version has upgraded, whose migrations cannot be read, when the upgrade is undone."""
    look, found = connection.introspection, []
    prefixes, derived = tuple(f"{app}_" for app, _ in version), names(table for table in known if table.is_derived)
    with connection.cursor() as cursor:
        for name in look.table_names(cursor):
            if (name.startswith(prefixes) or name in names(known)) and not name.startswith(search_indexes()):
                columns = {
                    column.name: _form(getattr(models, look.get_field_type(column.type_code, column))())
                    for column in sorted(look.get_table_description(cursor, name))
                }
                found.append(Table(name, str(look.get_primary_key_column(cursor, name)), columns, name in derived))
    return found


def _form(field: "models.Field[object, object]") -> Form:
    if isinstance(field, models.ForeignKey):
        return _form(field.target_field)
    for kind, form in _FORMS:
        if isinstance(field, kind):
            return form
    raise NotImplementedError(f"Backups have no form for {field}, a {type(field).__name__}.")
