from filmtrust.accounts.models import Member
from filmtrust.ratings.lists.selectors import watchlist_film_ids
from filmtrust.recommendations.selectors import predicted_stars


def watchlist_best_first(viewer: Member, member: Member) -> list[int]:
    """The films on a member's watchlist, by the viewer's predicted stars, and then the last added first."""
    ids = watchlist_film_ids(viewer, member)
    stars = predicted_stars(viewer, ids)
    return sorted(ids, key=lambda film: -stars.get(film, 0))
