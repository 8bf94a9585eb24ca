"""Stores simulated journals in bulk."""

from collections.abc import Sequence

from filmtrust.community.journals import Journal
from filmtrust.core.bulk import insert_rows, stored
from filmtrust.core.models import Source
from filmtrust.ratings.models import FilmList, ListItem, Rating, Review, Viewing


def store_journals(journals: Sequence[Journal], member_ids: Sequence[int], source: Source) -> None:
    owned = list(zip(member_ids, journals, strict=True))
    entry = {"private": False, "source_id": source.pk}
    insert_rows(
        Rating,
        ["member_id", "film_id", "stars", "rated_at"],
        ((member, film.pk, stars, stored(at)) for member, journal in owned for film, stars, at in journal.ratings),
        common=entry,
    )

    viewings = {(member, one.film.pk, one.at): one for member, journal in owned for one in journal.viewings}
    ids = insert_rows(
        Viewing,
        ["member_id", "film_id", "logged_at", "watched_on", "is_rewatch", "stars", "note", "tags"],
        (
            (member, film, stored(at), stored(at.date()), one.is_rewatch, one.stars, one.note, stored(one.tags))
            for (member, film, at), one in viewings.items()
        ),
        common=entry,
        numbered=True,
    )
    viewing_ids = dict(zip(viewings, ids, strict=True))
    reviews = (((member, one.film.pk, one.at), one) for member, journal in owned for one in journal.reviews)
    insert_rows(
        Review,
        ["member_id", "film_id", "viewing_id", "written_at", "text", "has_spoilers"],
        ((*key[:2], viewing_ids.get(key), stored(one.at), one.text, one.has_spoilers) for key, one in reviews),
        common=entry,
    )

    lists = [(member, one) for member, journal in owned for one in journal.lists]
    ids = insert_rows(
        FilmList,
        ["member_id", "name", "description", "is_ranked", "is_watchlist", "created_at"],
        ((member, one.name, one.description, one.is_ranked, one.is_watchlist, stored(one.at)) for member, one in lists),
        common=entry,
        numbered=True,
    )
    insert_rows(
        ListItem,
        ["film_list_id", "film_id", "position", "note", "added_at"],
        (
            (pk, film.pk, position, note, stored(at))
            for pk, (_, one) in zip(ids, lists, strict=True)
            for position, (film, note, at) in enumerate(one.items, 1)
        ),
        common={"source_id": source.pk},
    )
