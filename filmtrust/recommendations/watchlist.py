from filmtrust.accounts.models import Member
from filmtrust.ratings.lists.selectors import watchlist_film_ids
from filmtrust.ratings.selectors import own_stars
from filmtrust.recommendations.selectors import predicted_stars


def watchlist_best_first(viewer: Member, member: Member) -> list[int]:
    """The films on a member's watchlist, by the stars on the viewer's cards, and then the last added first.

    A film that the viewer has rated goes by that rating. To predict it would take a profile of its own.
    """
    ids = watchlist_film_ids(viewer, member)
    stars = own_stars(viewer, ids)
    stars |= predicted_stars(viewer, [film for film in ids if film not in stars])
    return sorted(ids, key=lambda film: -stars.get(film, 0))
