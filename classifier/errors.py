"""Errors whose message is meant for the user: what happened and what to do next."""


class FiguraError(Exception):
    """Shown as it is, without a traceback."""


class UnavailableError(FiguraError):
    """A method lacks something that it needs, such as a model or a corpus."""
