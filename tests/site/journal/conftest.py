import re

import pytest

from filmtrust.core.models import Source
from tests.club import new_film


def titles(page):
    """The films on a page, in order, read off their posters."""
    return re.findall(r'<span class="lettering"><b class="\w+">([^<]+)</b>', page.text)


@pytest.fixture
def films(site):
    return [new_film(title, year) for title, year in (("Ant", 1990), ("Bee", None), ("cat", 1970), ("Dög", 2010))]


@pytest.fixture
def imported(site):
    return Source.objects.create(kind=Source.Kind.IMPORT)
