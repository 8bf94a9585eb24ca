from django.urls import path

from filmtrust.pages import films, health, invitations, joining, passwords, people, picks, ratings, settings

urlpatterns = [
    path("", picks.picks, name="picks"),
    path("picks/basis/", picks.basis, name="picks_basis"),
    path("welcome/", picks.welcome, name="welcome"),
    path("films/", films.films, name="films"),
    path("films/suggestions/", films.suggestions, name="film_suggestions"),
    path("films/add/", films.add, name="add_film"),
    path("films/<int:film_id>/", films.film, name="film"),
    path("films/<int:film_id>/friends/", films.friends_ratings, name="friends_ratings"),
    path("films/<int:film_id>/rate/", ratings.rate, name="rate"),
    path("films/<int:film_id>/review/", ratings.review, name="review"),
    path("friends/", people.friends, name="friends"),
    path("people/", people.people, name="people"),
    path("people/<str:username>/", people.profile, name="profile"),
    path("people/<str:username>/following/", people.following, name="following"),
    path("people/<str:username>/trust/", people.trust, name="trust"),
    path("people/<str:username>/block/", people.block, name="block"),
    path("people/<str:username>/unblock/", people.unblock, name="unblock"),
    path("invitations/", invitations.invitations, name="invitations"),
    path("invitations/<int:invitation_id>/withdraw/", invitations.withdraw, name="withdraw_invitation"),
    path("simulation/remove/", invitations.remove_simulation, name="remove_simulation"),
    path("settings/", settings.settings, name="settings"),
    path("settings/access/seen/", settings.acknowledge_access, name="acknowledge_access"),
    path("settings/tokens/revoke/", settings.revoke_tokens, name="revoke_tokens"),
    path("settings/leave/", settings.leave, name="leave"),
    path("setup/<slug:token>/", joining.setup, name="setup"),
    path("join/<slug:token>/", joining.invitation, name="invitation"),
    path("accounts/password/reset/", passwords.reset_password, name="account_reset_password"),
    path("healthz", health.healthz, name="healthz"),
]
