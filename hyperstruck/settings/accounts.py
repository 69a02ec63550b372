"""How people sign in, and the mail that invites them."""

from typing import Any
from urllib.parse import urlsplit

import environ

from hyperstruck.errors import CannotStart

_env = environ.Env()

ACCOUNT_APPS = [
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
]

AUTH_USER_MODEL = "hyperstruck.User"
AUTHENTICATION_BACKENDS = [
    "allauth.account.auth_backends.AuthenticationBackend",
    "guardian.backends.ObjectPermissionBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
ANONYMOUS_USER_NAME = None
ACCOUNT_ADAPTER = "hyperstruck.accounts.InvitedOnly"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa"]
ACCOUNT_SESSION_REMEMBER = False
LOGIN_REDIRECT_URL = "/"
ACCOUNT_LOGOUT_REDIRECT_URL = "/accounts/login/"
PASSWORD_RESET_TIMEOUT = 3600

MFA_ADAPTER = "hyperstruck.second_factor.Sealed"
MFA_SUPPORTED_TYPES = ["totp", "recovery_codes"]
MFA_TOTP_ISSUER = "Hyperstruck"
MFA_TOTP_TOLERANCE = 1  # a phone's clock may be half a minute out
MFA_RECOVERY_CODE_DIGITS = 10


def mail_settings(url: str, sender: str) -> dict[str, Any]:
    if urlsplit(url).scheme not in ("smtp", "smtp+tls", "smtp+ssl") or not sender:
        raise CannotStart("Mail needs HYPERSTRUCK_EMAIL_FROM, and an smtp, smtp+tls or smtp+ssl HYPERSTRUCK_EMAIL_URL.")
    return {**environ.Env.email_url_config(url), "DEFAULT_FROM_EMAIL": sender, "EMAIL_TIMEOUT": 10}


def oidc_providers(*, issuer: str, client_id: str, client_secret: str, name: str) -> dict[str, Any]:
    if not (issuer and client_id and client_secret):
        raise CannotStart("Single sign-on needs HYPERSTRUCK_OIDC_ISSUER, _CLIENT_ID and _CLIENT_SECRET, all three.")
    # The ID token is trusted for having come straight from the provider, which only TLS can show.
    if urlsplit(issuer).scheme != "https" and urlsplit(issuer).hostname not in ("localhost", "127.0.0.1", "::1"):
        raise CannotStart("HYPERSTRUCK_OIDC_ISSUER must begin with https://.")
    app = {"provider_id": "sso", "name": name or "single sign-on", "client_id": client_id, "secret": client_secret}
    options = {"server_url": issuer.rstrip("/"), "oauth_pkce_enabled": True}
    return {"openid_connect": {"APPS": [app | {"settings": options}]}}


SENDS_MAIL = bool(_url := _env.str("HYPERSTRUCK_EMAIL_URL", ""))
if SENDS_MAIL:
    vars().update(mail_settings(_url, _env.str("HYPERSTRUCK_EMAIL_FROM", "")))

_oidc = {
    name: _env.str(f"HYPERSTRUCK_OIDC_{name.upper()}", "") for name in ("issuer", "client_id", "client_secret", "name")
}
SOCIALACCOUNT_PROVIDERS = oidc_providers(**_oidc) if any(_oidc.values()) else {}
SOCIALACCOUNT_ADAPTER = "hyperstruck.single_sign_on.MembersOnly"
