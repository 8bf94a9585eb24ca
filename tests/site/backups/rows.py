"""A site with awkward rows in every table, and a view of it that owes nothing to the backup code."""

import uuid
from datetime import UTC, date, datetime

from django.apps import apps
from django.db import models, transaction

from filmtrust.jobs.models import Heartbeat

TEXT = "\\N\t'\"\r\n\\.%s🎬é\u2028 "
VALUES = (
    (models.BooleanField, (True, False)),
    (models.DateTimeField, (datetime(2001, 2, 3, 4, 5, 6, 700, UTC), datetime(999, 12, 31, 23, 59, 59, 0, UTC))),
    (models.DateField, (date(1888, 10, 14), date(9999, 12, 31))),
    (models.FloatField, (0.1 + 0.2, 5e-324)),
    (models.BigIntegerField, (2**63 - 1, -(2**63))),
    (models.IntegerField, (1, 2)),
    (models.BinaryField, (bytes(range(256)), b"")),
    (models.UUIDField, (uuid.UUID(int=12345), uuid.UUID(int=2**128 - 1))),
    (models.JSONField, ({"b": [1.5, None, 2**62, TEXT, "\\u0000"], "a": {}}, 7)),
)
RULES = {
    "jobs.Job": {"lease": None, "kind": "import"},
    "trust.Link": {"level": 9, "shared_level": 9, "following": True},
    "ratings.Rating": {"stars": 4.5},
    "ratings.Viewing": {"stars": 0.5},
    "social.Like": {"film_list": None},
    "social.Comment": {"film_list": None},
    "exports.Edition": {"state": "expired"},
}
"""What constraints insist on."""
LEFT_OUT = [model for model in apps.get_models() if getattr(model, "is_derived", False)] + [Heartbeat]
KEPT = [model for model in apps.get_models(include_auto_created=True) if model not in LEFT_OUT]


@transaction.atomic
def fill():
    made = {}

    def rows_of(model):
        if model not in made:
            made[model] = model._base_manager.bulk_create(model(**fields_of(model, number)) for number in (0, 1))
        return made[model]

    def fields_of(model, number):
        fields, related = dict(RULES.get(model._meta.label, {})), []
        for field in model._meta.concrete_fields:
            if field.related_model is model or field.name in fields:
                continue
            if field.is_relation:
                fields[field.name] = rows_of(field.related_model)[(number + related.count(field.related_model)) % 2]
                related.append(field.related_model)
            elif not field.auto_created:
                fields[field.name] = value_of(field, number)
        return fields

    for model in KEPT + LEFT_OUT:
        first, second = rows_of(model)
        to_own_kind = [field.name for field in model._meta.concrete_fields if field.related_model is model]
        model._base_manager.filter(pk=first.pk).update(**dict.fromkeys(to_own_kind, second))  # a row that comes later


def value_of(field, number):
    if isinstance(field, models.CharField | models.TextField):
        return (TEXT, "007")[number][: field.max_length]
    return next(values[number] for kind, values in VALUES if isinstance(field, kind))


def everything():
    """Each kept table's rows, as Django reads them. A restore asks for a build, so that job is passed over."""
    found = {}
    for model in KEPT:
        rows = model._base_manager.exclude(kind="build") if model._meta.label == "jobs.Job" else model._base_manager
        found[model._meta.label] = {row[model._meta.pk.attname]: row for row in rows.values()}
    return found
