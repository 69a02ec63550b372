import os
import sys
from getpass import getpass

from hyperstruck.errors import Refusal
from hyperstruck.models import User


def password_for(email: str) -> str | None:
    """None for someone who already has an account, and is known to have its address."""
    if User.objects.filter(email=email.lower(), is_email_proven=True).exists():
        return None
    if password := os.environ.get("HYPERSTRUCK_PASSWORD"):
        return password
    if not sys.stdin.isatty():
        raise Refusal("Set HYPERSTRUCK_PASSWORD, or run this in a terminal to be asked for a password.")
    password = getpass(f"Password for {email}: ")
    if getpass("The same again: ") != password:
        raise Refusal("The two passwords differ.")
    return password
