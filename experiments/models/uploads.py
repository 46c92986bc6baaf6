from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Q

from groundwork.jobs.models import Job


class UploadQuerySet(models.QuerySet["Upload"]):
    def not_taken(self) -> Self:
        is_being_stored = Q(is_confirmed=True, refusal="", job__status=Job.Status.ACTIVE)
        return self.filter(destination="").exclude(is_being_stored)


class Upload(models.Model):
    """A file on its way in. It is a row, as the web process and the worker may share no disk."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    importer = models.CharField(max_length=200)  # the dotted path of its class
    name = models.CharField(max_length=255)
    content = models.BinaryField()  # it may hold people's ids, so it is emptied once it is stored
    options = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")  # the latest
    preview = models.JSONField(null=True)
    refusal = models.TextField(blank=True)
    is_confirmed = models.BooleanField(default=False)
    destination = models.CharField(max_length=200, blank=True)  # the page of what was stored

    objects = UploadQuerySet.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name

    @property
    def is_taken(self) -> bool:
        """Whether it is stored, or is being stored."""
        return not Upload.objects.filter(pk=self.pk).not_taken().exists()
