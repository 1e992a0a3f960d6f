"""The error that users see as one line."""


class UserError(Exception):
    """Something that the user can put right. It is shown without a traceback."""
