from rest_framework.request import Request
from rest_framework.response import Response

from filmtrust.api.base import MemberView

FIELDS = ("username", "display_name", "bio", "visibility", "network_only")


class Me(MemberView):
    def get(self, request: Request) -> Response:
        return Response({name: getattr(self.member, name) for name in FIELDS})
