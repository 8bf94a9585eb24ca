"""The profile and the people in our own export."""

import hmac

import msgspec
from django.core.exceptions import ValidationError

from filmtrust.accounts.models import Member
from filmtrust.accounts.services import base_picks_on_network, update_profile
from filmtrust.core.errors import RefusedError
from filmtrust.core.models import Site
from filmtrust.films.models import Genre
from filmtrust.imports.history import Person, Profile
from filmtrust.imports.models import Import
from filmtrust.ratings.lists.services import block
from filmtrust.recommendations.services import MOST_SUBSCRIPTIONS, set_subscriptions
from filmtrust.trust import services as trust
from filmtrust.trust.models import GenreLevel
from filmtrust.trust.selectors import addressable, own_link


def profile_of(member: Member) -> Profile:
    services = sorted(member.subscriptions.values_list("provider_id", flat=True))
    return Profile(member.display_name, member.bio, member.visibility, member.network_only, services)


def mark_of(member_id: int, secret: str) -> str:
    return hmac.new(secret.encode(), f"member {member_id}".encode(), "sha256").hexdigest()[:16]


def restore(job: Import) -> list[str]:
    """Returns a sentence for each thing that could not be restored. A follow or level that is here already stays."""
    member, notes = job.member, []
    job.earlier_profile = msgspec.to_builtins(profile_of(member))
    if profile := job.history.profile:
        try:
            draft = Member(display_name=profile.display_name, bio=profile.bio, visibility=profile.visibility)
            draft.clean_fields(exclude=["username", "password"])
            _set_profile(member, profile)
        except ValidationError as error:
            notes.append(f"Your profile was not restored: {error.messages[0]}")
    secret, missing = Site.current().blur_secret, []
    for person in job.history.people:
        other = addressable(member, person.username)
        try:
            if other and other != member and mark_of(other.pk, secret) == person.mark:
                _relate(job, other, person)
            elif not member.blocks_out.filter(blocked__username=person.username).exists():
                missing.append(person.username)
        except RefusedError as error:
            notes.append(f"{person.username}: {error}")
    if missing:
        notes.append(f"These people are not on this site, so nobody of their names was followed: {', '.join(missing)}.")
    return notes


def withdraw(job: Import) -> None:
    """Blocks stay, as lifting one unasked could do harm."""
    member = job.member
    for link in member.links_out.filter(source=job.source_id).select_related("trusted"):
        trust.remove_link(member, link.trusted)
    if job.earlier_profile and job.history.profile:
        now, restored = (msgspec.structs.asdict(profile) for profile in (profile_of(member), job.history.profile))
        untouched = {name: job.earlier_profile[name] for name in now if now[name] == restored[name]}
        _set_profile(member, Profile(**now | untouched))


def _set_profile(member: Member, profile: Profile) -> None:
    update_profile(member, display_name=profile.display_name, bio=profile.bio, visibility=profile.visibility)
    base_picks_on_network(member, profile.network_only)
    set_subscriptions(member, profile.streaming_services[:MOST_SUBSCRIPTIONS])


def _relate(job: Import, other: Member, person: Person) -> None:
    member = job.member
    if own_link(member, other) is None:
        if person.is_followed:
            trust.follow(member, other)
        if person.level is not None:
            trust.set_level(member, other, person.level)
        if link := own_link(member, other):
            for genre in Genre.objects.filter(name__in=person.genre_levels):
                GenreLevel.objects.create(link=link, genre=genre, level=person.genre_levels[genre.name])
            member.links_out.filter(pk=link.pk).update(source=job.source_id)
    if person.is_blocked:
        block(member, other)
