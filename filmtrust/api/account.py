"""The member's own settings, tokens and invitations."""

from typing import Any

from django.http import FileResponse
from rest_framework.serializers import BooleanField, CharField, DateTimeField, IntegerField, ModelSerializer

from filmtrust.accounts import selectors, services
from filmtrust.accounts.models import LONGEST_TOKEN_NAME, AccessGrant, Invitation, Member, Visibility
from filmtrust.api.base import View, operation
from filmtrust.api.fields import Choice, Id, Shape
from filmtrust.api.paging import PageQuery, paged
from filmtrust.community.membership import leave
from filmtrust.core.links import full_url
from filmtrust.core.transactions import atomic
from filmtrust.imports.exporting import archive_name, export_archive

PROFILE = ("display_name", "bio", "visibility")


class MeReply(Shape):
    username = CharField()
    display_name = CharField()
    bio = CharField()
    visibility = Choice(Visibility.values)
    network_only = BooleanField(help_text="Whether picks go by your network alone.")
    has_unseen_access = BooleanField(help_text="Whether there is news in `me/access/`.")


class MeInput(ModelSerializer[Any], Shape):
    class Meta:
        model = Member
        fields = (*PROFILE, "network_only")


class PasswordInput(Shape):
    password = CharField(trim_whitespace=False)


class GrantReply(Shape):
    kind = Choice(AccessGrant.Kind.values)
    made_by = CharField(help_text="Empty if it was made on the server.")
    created_at = DateTimeField()


class TokenInput(Shape):
    name = CharField(max_length=LONGEST_TOKEN_NAME)


class TokenReply(TokenInput):
    id = Id()
    created_at = DateTimeField()
    last_used_at = DateTimeField(allow_null=True, help_text="To within an hour.")


class NewTokenReply(TokenReply):
    token = CharField(help_text="It is never shown again.")


class InvitationInput(ModelSerializer[Any], Shape):
    class Meta:
        model = Invitation
        fields = ("note", "follow_invitee")


class InvitationReply(Shape):
    id = IntegerField()
    link = CharField()
    note = CharField()
    follow_invitee = BooleanField()
    expires_at = DateTimeField()


class Me(View):
    @operation(MeReply)
    def get(self) -> Member:
        """Your username and settings"""
        return self.member

    @operation(MeReply, body=MeInput)
    @atomic
    def patch(self, network_only: bool | None = None, **changes: str) -> Member:
        """Change your profile, or what your picks go by"""
        if changes:
            services.update_profile(self.member, **{name: getattr(self.member, name) for name in PROFILE} | changes)
        if network_only is not None:
            services.base_picks_on_network(self.member, network_only)
        return self.member

    @operation(body=PasswordInput)
    def delete(self, password: str) -> None:
        """Delete your account, with everything in it"""
        leave(self.member, password)


class Export(View):
    @operation("application/zip")
    def get(self) -> FileResponse:
        """Download your whole history"""
        return FileResponse(export_archive(self.member), as_attachment=True, filename=archive_name(self.member))


class Access(View):
    @operation(paged(GrantReply), query=PageQuery)
    def get(self) -> Any:
        """The ways into your account that admins have made"""
        return self.pager.reply(self.pager.rows(self.member.access_grants.order_by("-pk")))


class AccessSeen(View):
    @operation()
    def post(self) -> None:
        """Dismiss the notice of them

        It takes a session, or an admin's token could hide the news of itself.
        """
        self.require_session()
        services.acknowledge_access(self.member)


class Tokens(View):
    @operation(paged(TokenReply), query=PageQuery)
    def get(self) -> Any:
        """Your API tokens"""
        return self.pager.reply(self.pager.rows(selectors.tokens_of(self.member)))

    @operation(NewTokenReply, body=TokenInput, status=201)
    def post(self, name: str) -> Any:
        """Make a token

        It takes a session: a token cannot make another.
        """
        self.require_session()
        token, secret = services.create_api_token(self.member, name)
        return vars(token) | {"token": secret}

    @operation()
    def delete(self) -> None:
        """Revoke all your tokens"""
        services.revoke_api_tokens(self.member)


class Token(View):
    @operation()
    def delete(self, token_id: int) -> None:
        """Revoke a token"""
        services.revoke_api_token(self.member, token_id)


class Invitations(View):
    @operation(paged(InvitationReply), query=PageQuery)
    def get(self) -> Any:
        """Your invitations that are still open"""
        rows = self.pager.rows(selectors.open_invitations().filter(inviter=self.member).order_by("-pk"))
        return self.pager.reply(list(map(self._with_link, rows)))

    @operation(InvitationReply, body=InvitationInput, status=201)
    def post(self, **given: Any) -> Any:
        """Make a link that lets one person join"""
        return self._with_link(services.invite(self.member, **given))

    def _with_link(self, invitation: Invitation) -> dict[str, Any]:
        return vars(invitation) | {"link": full_url(self.request, invitation.get_absolute_url())}


class OneInvitation(View):
    @operation()
    def delete(self, invitation_id: int) -> None:
        """Withdraw an invitation"""
        services.withdraw_invitation(self.member, invitation_id)
