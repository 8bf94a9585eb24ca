import pytest
from django.db import IntegrityError, connection, transaction
from django.utils import timezone

from filmtrust.core.bulk import copy_rows, indexed_afterwards
from filmtrust.ratings.models import Rating, Viewing


def constraints():
    with connection.cursor() as cursor:
        return connection.introspection.get_constraints(cursor, Rating._meta.db_table)


@transaction.atomic
def copy_ratings(*rows):
    with indexed_afterwards(Rating):
        assert "raters" not in constraints()
        copy_rows(Rating, ["member_id", "film_id"], rows, common={"stars": 4, "private": False})
    connection.check_constraints()


def test_copied_rows_read_back_as_they_were(owner, film):
    notes, now = ["tab\tline\n\\N", "", "100% ‘é’"], timezone.now()
    common = {"member_id": owner.pk, "film_id": film.pk, "private": True, "is_rewatch": False, "tags": ["a\\b"]}
    copy_rows(Viewing, ["note", "stars"], zip(notes, [None, 0.5, 5], strict=True), common=common | {"logged_at": now})
    assert list(Viewing.objects.order_by("pk").values_list("note", "stars", "tags", "logged_at", "private")) == [
        (note, stars, ["a\\b"], now, True) for note, stars in zip(notes, [None, 0.5, 5], strict=True)
    ]


def test_indexes_and_keys_come_back_whether_or_not_the_rows_fit(owner, film):
    before = constraints()
    with pytest.raises(IntegrityError):
        copy_ratings((owner.pk, film.pk), (owner.pk, film.pk))
    with pytest.raises(IntegrityError):
        copy_ratings((owner.pk, film.pk + 1))
    assert constraints() == before
    copy_ratings((owner.pk, film.pk))
    assert constraints() == before
    assert Rating.objects.get().stars == 4
