from hyperstruck.errors import Refusal


class Unreadable(Refusal):
    """Trying again cannot help. The message names the cause, and repeats nothing that the file says."""

    code = "unreadable"
