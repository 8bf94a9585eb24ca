from filmtrust.core.columns import packed, unpacked
from filmtrust.core.prepared import Sql, fetch_sql, joined
from filmtrust.films.models import Film, Genre
from recommender.arrays import Ints


def by_genre(film_ids: list[int]) -> dict[str, Ints]:
    """Some films' ids under each of their genres, in no order."""

    def write() -> Sql:
        rows = Film.genres.through.objects.filter(film__in=film_ids).values("genre", "film")
        name = f"SELECT name FROM {Genre._meta.db_table} WHERE id = genre"
        return joined(f"SELECT ({name}), {packed('film')} FROM ({{}}) AS listed GROUP BY genre", "", [rows])

    return {name: unpacked(films) for name, films in fetch_sql(write)} if film_ids else {}
