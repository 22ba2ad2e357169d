class UserError(Exception):
    """A problem that the user can mend. The message gives the cause and the remedy, translated."""


class Cancelled(Exception):
    """The user stopped a long task."""
