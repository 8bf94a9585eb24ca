from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from filmtrust.api.base import Input, MemberView
from filmtrust.community.membership import leave

FIELDS = ("username", "display_name", "bio", "visibility", "network_only")


class PasswordInput(Input):
    password = serializers.CharField(trim_whitespace=False)


class Me(MemberView):
    def get(self, request: Request) -> Response:
        return Response({name: getattr(self.member, name) for name in FIELDS})

    def delete(self, request: Request) -> Response:
        leave(self.member, **PasswordInput.read(request.data))
        return Response(status=204)
