from datetime import date

from django.urls import reverse

from filmtrust.ratings.diary.services import Log, log_viewing
from filmtrust.ratings.models import Review, Viewing
from filmtrust.ratings.services import rate, write_review
from tests.club import signed_in


def test_each_review_of_a_film_has_its_own_page_and_stars(owner, friend, film, browser):
    rate(owner, film, 5)
    log_viewing(owner, film, Log(date(2020, 2, 3), stars=2, review="Too *young*."))
    early, late = Review.objects.get(), write_review(owner, film, text="Now I see.")
    other = signed_in(friend)
    page = other.get(early.get_absolute_url()).text
    assert all(part in page for part in ("<em>young</em>", '"2 stars"', "3 Feb 2020"))
    assert '"5 stars"' in other.get(late.get_absolute_url()).text

    path = reverse("edit_review", args=[early.pk])
    assert other.post(path, {"delete": ""}).status_code == 404
    browser.post(path, {"text": "Too tired."})
    assert sorted(Review.objects.values_list("text", flat=True)) == ["Now I see.", "Too tired."]
    browser.post(path, {"delete": ""})
    assert (list(Review.objects.all()), Viewing.objects.count()) == ([late], 1)


def test_an_undated_review_comes_last_and_shows_no_date(owner, film, browser):
    write_review(owner, film, text="Dated.")
    viewing = Viewing.objects.create(member=owner, film=film)
    Review.objects.create(member=owner, film=film, viewing=viewing, text="Timeless.", written_at=None)
    for path in ("/people/owner/reviews/", film.get_absolute_url()):
        page = browser.get(path).text
        assert (page.index("Dated.") < page.index("Timeless."), page.count("<time")) == (True, 1)


def test_an_edited_review_and_its_viewing_outlast_their_import(owner, film, browser, imported):
    viewing = Viewing.objects.create(member=owner, film=film, source=imported)
    review = Review.objects.create(
        member=owner, film=film, viewing=viewing, text="A.", written_at=None, source=imported
    )
    browser.post(reverse("edit_review", args=[review.pk]), {"text": "B."})
    imported.delete()
    assert Review.objects.values_list("text", "viewing", "written_at").get() == ("B.", viewing.pk, None)
