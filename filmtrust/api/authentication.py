from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from filmtrust.accounts.models import Member
from filmtrust.accounts.selectors import token_owner


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[Member, None]:
        if member := token_owner(key):
            return member, None
        raise AuthenticationFailed("This token is not valid.")
