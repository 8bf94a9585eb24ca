from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from filmtrust.accounts.models import Member
from filmtrust.api.base import Input, MemberView
from filmtrust.trust import services
from filmtrust.trust.selectors import addressable, own_link


class LevelInput(Input):
    level = serializers.IntegerField()


class OwnTrust(MemberView):
    def get(self, request: Request, username: str) -> Response:
        return self._response(self._other(username))

    def put(self, request: Request, username: str) -> Response:
        other = self._other(username)
        services.set_level(self.member, other, LevelInput.read(request.data)["level"])
        return self._response(other)

    def delete(self, request: Request, username: str) -> Response:
        services.remove_link(self.member, self._other(username))
        return Response(status=204)

    def _other(self, username: str) -> Member:
        return get_object_or_404(addressable(self.member, username))

    def _response(self, other: Member) -> Response:
        link = own_link(self.member, other)
        if link is None:
            raise Http404
        stance = {"level": link.effective_level, "stated": link.level is not None, "following": link.following}
        return Response({"username": other.username, **stance})
