import pytest
from django.core.management import CommandError, call_command

from filmtrust.accounts.models import Member
from filmtrust.films.models import Film
from filmtrust.jobs.models import Job
from filmtrust.ratings.models import Rating
from filmtrust.ratings.services import rate
from filmtrust.recommendations.selectors import picks
from filmtrust.trust.models import Link
from filmtrust.trust.services import set_level


@pytest.fixture
def load(site, saved):
    def load(ratings, trust="", *options):
        call_command("load_dataset", "--ratings", saved("ratings", ratings), "--trust", saved("trust", trust), *options)

    return load


def member(name):
    return Member.objects.get(username=f"member-{name}")


def stars():
    return list(Rating.objects.order_by("film__title", "member__username").values_list("stars", flat=True))


def test_members_have_explained_picks_when_it_exits(load, capsys):
    load("1 7 2\n1 7 4\n2 8 3\n", "3 1 1\n3 3 1\n")
    assert capsys.readouterr().out == "Loaded 3 members, 2 films, 2 ratings and 1 trust links.\n"
    advice = picks(member(3), 1, 9)
    assert advice.is_fresh
    assert not Job.objects.exists()
    assert (advice.predictions[0].film.title, str(advice.predictions[0].reasons[0])) == (
        "Item 7",
        "member-1 gave it 4★.",
    )
    assert not member(3).has_usable_password()


def test_loading_again_updates_but_keeps_what_was_changed_on_the_site(load):
    load("a f 1\nb f 1\n", "a b 4\nb a 5\n")
    rate(member("a"), Film.objects.get(title="Item f"), 5)
    set_level(member("a"), member("b"), 10)
    load("a f 2\nb f 2\n", "a b 2\nb a 3\n")
    assert stars() == [5, 2]
    assert list(Link.objects.order_by("truster__username").values_list("level", flat=True)) == [10, 3]


def test_another_scale_must_be_stated(load):
    with pytest.raises(CommandError, match="--scale LOW HIGH"):
        load("a f 1\na g 7\na h 10\n")
    assert not Member.objects.exists()
    load("a f 1\na g 7\na h 10\n", "", "--scale", "1", "10")
    assert stars() == [0.5, 3.5, 5]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ((1, 1, -1), [(True, None, 6), (True, None, 6), (False, -1, 3)]),
        ((0.2, 1, 0), [(True, 2, 2), (True, 10, 10), (True, 1, 1)]),
        ((1, 8, -5), [(True, 1, 1), (True, 8, 8), (False, -1, 3)]),
    ],
)
def test_levels_are_read_and_not_blurred(load, values, expected):
    load("a f 3\n", "".join(f"a {other} {value}\n" for other, value in zip("bcd", values, strict=True)))
    assert (
        list(Link.objects.order_by("trusted__username").values_list("following", "level", "shared_level")) == expected
    )


@pytest.mark.parametrize(
    ("ratings", "trust", "message"),
    [("a f 3\nA f 4\n", "", "letter case"), ("a/b f 3\n", "", "slash"), ("a f 3\n", "a b 50\na c 1\n", "1-10")],
)
def test_what_cannot_be_loaded_changes_nothing(load, ratings, trust, message):
    with pytest.raises(CommandError, match=message):
        load(ratings, trust)
    assert not Member.objects.exists()
