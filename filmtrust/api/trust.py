from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from filmtrust.accounts.models import Member
from filmtrust.api.base import Input, MemberView
from filmtrust.films.facts import GENRES
from filmtrust.trust import services
from filmtrust.trust.selectors import addressable, genre_levels_for, own_link


class LevelInput(Input):
    level = serializers.IntegerField()
    genre = serializers.ChoiceField(GENRES, required=False)


class GenreInput(Input):
    genre = serializers.ChoiceField(GENRES)


class OwnTrust(MemberView):
    def get(self, request: Request, username: str) -> Response:
        return self._response(self._other(username))

    def put(self, request: Request, username: str) -> Response:
        other, given = self._other(username), LevelInput.read(request.data)
        if "genre" in given:
            services.set_genre_level(self.member, other, **given)
        else:
            services.set_level(self.member, other, **given)
        return self._response(other)

    def delete(self, request: Request, username: str) -> Response:
        other = self._other(username)
        if "genre" in request.query_params:
            services.clear_genre_level(self.member, other, GenreInput.read(request.query_params.dict())["genre"])
        else:
            services.remove_link(self.member, other)
        return Response(status=204)

    def _other(self, username: str) -> Member:
        return get_object_or_404(addressable(self.member, username))

    def _response(self, other: Member) -> Response:
        link = own_link(self.member, other)
        if link is None:
            raise Http404
        stance = {"level": link.effective_level, "stated": link.level is not None, "following": link.following}
        return Response({"username": other.username, **stance, "genres": genre_levels_for(self.member, other)})
