"""Who is asking, and whether they ask too often."""

from allauth.core.internal.httpkit import get_client_ip
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from filmtrust.accounts.models import ApiToken, Member
from filmtrust.accounts.selectors import live_token
from filmtrust.accounts.services import note_token_use
from filmtrust.api.settings import ANONYMOUS_RATE, MEMBER_RATE
from filmtrust.core.rates import Rate

MEMBERS = Rate("requests", most=MEMBER_RATE, batch=50)
STRANGERS = Rate("requests without a valid token", most=ANONYMOUS_RATE, batch=10)


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[Member, ApiToken]:
        if (token := live_token(key)) is None:
            raise AuthenticationFailed("This token is not valid.")
        note_token_use(token)
        return token.member, token


def count_request(request: Request) -> None:
    """A member has their own allowance, so nobody else at their address can use it up."""
    if isinstance(request.user, Member):
        MEMBERS.spend(request.user.pk)
    else:
        STRANGERS.spend(get_client_ip(request._request))
