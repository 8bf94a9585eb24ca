"""Tables held as a numpy array for each column. Their rows are numbered from 1."""

import numpy as np

from filmtrust.core.bulk import copy_rows

CHUNK = 200_000
NOW = np.datetime64("now", "s")
DAY = np.timedelta64(1, "D")


class Table(dict):
    def __len__(self):
        return len(next(iter(self.values())))

    def take(self, rows):
        return Table({name: column[rows] for name, column in self.items()})

    def stored(self, model, by=None, **common):
        """Writes the rows, in order of time if `by` names a column, as a live site would have gained them."""
        table = self.take(np.argsort(self[by], kind="stable")) if by else Table(self)
        table["id"] = np.arange(1, len(self) + 1)
        unnamed = (field for field in model._meta.concrete_fields if field.column not in table)
        common = {
            field.column: field.get_default() for field in unnamed if not field.null and not field.has_db_default()
        } | common
        for start in range(0, len(table), CHUNK):
            columns = map(_plain, table.take(slice(start, start + CHUNK)).values())
            copy_rows(model, list(table), zip(*columns, strict=True), common=common)
        return table


def joined(*tables):
    return Table({name: np.concatenate([table[name] for table in tables]) for name in tables[0]})


def _plain(column):
    if column.dtype.kind == "M":
        return [text.replace("T", " ") for text in np.datetime_as_string(column).tolist()]
    return column.tolist()


def or_null(ids):
    return np.where(ids != 0, ids.astype(object), None)


def since(random, starts):
    """A moment between each start and now."""
    return starts + (NOW - starts) * random.random(len(starts))


def drawn(random, texts, count):
    return random.choice(np.array(texts, object), count)


def ranks(owners):
    """Each row's place among those of its owner, from 0. The owners are sorted."""
    return np.arange(len(owners)) - np.searchsorted(owners, owners)


def some_of(random, owners, wanted, counts):
    """Up to `counts` different rows for each of the `wanted` owners: (places in `wanted`, rows of sorted `owners`)."""
    starts, ends = np.searchsorted(owners, wanted), np.searchsorted(owners, wanted, side="right")
    places = np.repeat(np.arange(len(wanted)), np.minimum(counts, ends - starts))
    first = random.integers(1 << 30, size=len(wanted))
    return places, starts[places] + (first[places] + ranks(places)) % (ends - starts)[places]
