"""Who can sign in, and to what. These tables establish a scope, so no policy guards them."""

from uuid import uuid4

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone


class User(AbstractBaseUser, PermissionsMixin):
    id = models.UUIDField(primary_key=True, default=uuid4)
    email = models.EmailField(unique=True)
    name = models.CharField(max_length=200, blank=True)
    is_active = models.BooleanField(default=True)
    # False for an account made from a copied invitation link, which the admin who copied it could have opened.
    is_email_proven = models.BooleanField(default=True)

    objects = BaseUserManager()
    USERNAME_FIELD = "email"

    def __str__(self) -> str:
        return self.name or self.email


class Organization(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    name = models.CharField(max_length=200)
    created_at = models.DateTimeField(default=timezone.now)
    requires_second_factor = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(Lower("name"), name="organization_name")]


class Role(models.TextChoices):
    OWNER = "owner"
    ADMIN = "admin"
    CURATOR = "curator"
    VIEWER = "viewer"


class Membership(models.Model):
    organization = models.ForeignKey(Organization, models.CASCADE)
    user = models.ForeignKey(User, models.CASCADE)
    role = models.CharField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["organization", "user"], name="one_membership")]

    @property
    def is_admin(self) -> bool:
        return self.role in (Role.OWNER, Role.ADMIN)


class Invitation(models.Model):
    """It holds only its link's hash."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    organization = models.ForeignKey(Organization, models.CASCADE)
    email = models.EmailField(db_index=True)
    role = models.CharField(choices=Role)
    space_id = models.UUIDField(null=True)  # where a curator or a viewer starts, if it is still there
    token_hash = models.CharField(unique=True)
    invited_by = models.UUIDField()
    expires_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True)  # when it was accepted or revoked
