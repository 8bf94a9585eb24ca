"""What a process that outlives a restore must forget."""

from django.contrib.contenttypes.models import ContentType

from filmtrust.backups import keys


def follow_restore(**_: object) -> None:
    """Runs before each request and job. It asks the database nothing."""
    keys.follow()
    ContentType.objects.clear_cache()  # another site numbers them differently
