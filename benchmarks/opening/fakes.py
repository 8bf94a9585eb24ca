"""Two ways for a fake to act: over HTTP, or by calling the services that the form and the API call."""

import http.client
import re
from http.cookies import SimpleCookie
from urllib.parse import urlencode

from django.urls import reverse

from filmtrust.accounts.models import Member
from filmtrust.accounts.services import update_profile
from filmtrust.community.membership import admit
from filmtrust.ratings.services import rate, write_review
from filmtrust.social.services import like
from filmtrust.trust.services import follow
from tests.live.site import Api


class ServedFake:
    def __init__(self, port, name, number):
        """Each has an address of its own, as sign-ups are limited by address. The site takes us for its proxy."""
        self.port, self.cookies = port, SimpleCookie()
        self.headers = {"X-Forwarded-For": f"10.0.{number // 250}.{number % 250 + 1}"}
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', self._form("GET"))[1]
        self._form("POST", urlencode({"csrfmiddlewaretoken": token, "username": name, "password1": "a long phrase"}))
        self.api = Api(port, **self.headers, **{"X-CSRFToken": self.cookies["csrftoken"].value})
        self.api.call("PATCH", "me/", visibility="public")

    def _form(self, method, body=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        headers = self.headers | {"Content-Type": "application/x-www-form-urlencoded"}
        connection.request(method, "/accounts/signup/", body, headers)
        response = connection.getresponse()
        for cookie in response.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        self.headers["Cookie"] = "; ".join(f"{name}={cookie.coded_value}" for name, cookie in self.cookies.items())
        page = response.read().decode()
        connection.close()
        return page

    def rate(self, film, stars):
        self.api.call("PUT", f"ratings/{film.pk}/", stars=stars)

    def review(self, film):
        self.api.call("PUT", f"films/{film.pk}/review/", text="Like no other film.")

    def like(self, review):
        self.api.call("PUT", reverse("api:review_like", args=[review.pk]).removeprefix("/api/v1/"))

    def follow(self, other):
        self.api.call("PUT", f"follows/{other.username}/")


class DirectFake:
    def __init__(self, name, _number):
        self.member = Member(username=name)
        admit(self.member, None)
        update_profile(self.member, display_name="", bio="", visibility="public")

    def rate(self, film, stars):
        rate(self.member, film, stars)

    def review(self, film):
        write_review(self.member, film, text="Like no other film.")

    def like(self, review):
        like(self.member, review)

    def follow(self, other):
        follow(self.member, other)
