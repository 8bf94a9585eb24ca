"""The ZIPs in storage, and their end."""

from contextlib import suppress

from django.core.files.storage import Storage, storages
from django.db import transaction
from django.utils import timezone

from filmtrust.exports.models import UNFINISHED, Edition, State
from filmtrust.exports.participants import still_stands
from filmtrust.exports.selectors import editions


def storage() -> Storage:
    return storages["exports"]


def retire_lapsed() -> None:
    """Ends each edition that may no longer be handed out, and deletes its file and its roll."""
    for edition in editions().filter(state=State.READY):
        if (edition.expires_at and edition.expires_at <= timezone.now()) or not storage().exists(edition.file):
            _retire(edition, State.EXPIRED)
        elif not _is_wanted(edition) or not still_stands(edition):
            _retire(edition, State.WITHDRAWN)
    transaction.on_commit(_delete_strays)


def _is_wanted(edition: Edition) -> bool:
    return edition.reader is None or edition.exports.filter(researcher__may_have_pseudonymised=True).exists()


def _retire(edition: Edition, state: State) -> None:
    Edition.objects.filter(pk=edition.pk).update(state=state, file="", everyone=b"", included=b"")


def _delete_strays() -> None:
    """A file's name starts with its edition's id, so one that is still being made is known, and left alone."""
    with suppress(FileNotFoundError):
        names = storage().listdir("")[1]
        live = {
            str(pk): file
            for pk, file in editions().filter(state__in=[*UNFINISHED, State.READY]).values_list("pk", "file")
        }
        for name in names:
            if live.get(name.partition("-")[0]) not in (name, ""):
                storage().delete(name)
