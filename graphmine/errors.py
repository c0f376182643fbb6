"""The one error that users are meant to see."""


class GraphmineError(ValueError):
    """Something that the user can mend. The message gives the cause and the way on."""


class FaultError(GraphmineError):
    """A server or a disk failed. Nothing was wrong with the request, so it can be tried again."""
