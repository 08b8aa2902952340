from django.contrib.auth.models import User
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from annotator.team.links import user_of_token


class TokenAuthentication(authentication.TokenAuthentication):
    """`Authorization: Bearer figura_…`, checked against the stored hashes."""

    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if user := user_of_token(key):
            return user, None
        raise AuthenticationFailed("The token is not valid. Make one on your account page.")
