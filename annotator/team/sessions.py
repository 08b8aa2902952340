"""Django's sessions and accounts, read by plain SQL. Every request does both."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.contrib.sessions.backends import db
from django.db import connection
from django.utils import timezone

from annotator.database import select, select_one


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        for (stored,) in select(
            "SELECT session_data FROM django_session WHERE session_key = %s AND expire_date > %s",
            [self.session_key, connection.ops.adapt_datetimefield_value(timezone.now())],
        ):
            return self.decode(stored)
        # As in Django's own: a key that the server did not issue is never stored.
        self._session_key = None
        return {}


class AccountBackend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return select_one(User, "id = %s AND is_active", [user_id])
