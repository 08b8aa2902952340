"""What the comparison asks of each tool."""

import time
from abc import ABC, abstractmethod

POLL_SECONDS = 0.25
LONGEST_SECONDS = 600


class RefusedError(Exception):
    """The tool answered with an error."""


def poll(check, seconds=LONGEST_SECONDS, pause=lambda waited: POLL_SECONDS):
    """The first true value that the check returns."""
    began = time.monotonic()
    while (waited := time.monotonic() - began) < seconds:
        time.sleep(pause(waited))
        if value := check():
            return value
    raise TimeoutError(f"Not finished in {seconds} s.")


class User(ABC):
    """Someone signed in to one tool, making the requests that its own pages make."""

    def __init__(self, http, project=None):
        self.http, self.project = http, project

    def call(self, method, path, **options):
        headers = {"X-CSRFToken": self.http.cookies.get("csrftoken", "")}
        reply = self.http.request(method, path, headers=headers, **options)
        if reply.is_error:
            raise RefusedError(f"{reply.status_code} for {method} {path}: {reply.text[:200]}")
        return reply

    def get(self, path, **query):
        return self.call("GET", path, params=query).json()

    def post(self, path, body, **query):
        return self.call("POST", path, json=body, params=query).json()

    @abstractmethod
    def new_annotator(self):
        """Another account, in the same project."""

    @abstractmethod
    def encode(self, items):
        """The items as a file that the tool imports."""

    @abstractmethod
    def import_file(self, content):
        """Returns when the items can be reviewed."""

    @abstractmethod
    def export(self, seconds):
        """The file's content. May raise TimeoutError after this long."""

    @abstractmethod
    def open_item(self, position):
        """The position matters only where the page, and not a queue, picks the item."""

    @abstractmethod
    def decide(self):
        """Accept the open item's suggestion, save, and get the next item."""

    @abstractmethod
    def search(self, word):
        """Load the first page of items with the word, and return how many there are."""

    @abstractmethod
    def progress(self):
        """Load the page that shows how the project stands."""

    def add_gold(self, items):  # noqa: B027
        """Give the progress page more to show, in a tool where it has more to show."""
