"""Every route of the members' site has a counterpart in the API, or a reason not to."""

from filmtrust.api.urls import urlpatterns
from tests.privacy.routes import routes

COUNTERPARTS = {
    "settings": "GET PATCH me, GET access, GET tokens",
    "leave": "DELETE me",
    "export": "GET export",
    "acknowledge_access": "POST access_seen",
    "create_token": "POST tokens",
    "revoke_token": "DELETE token",
    "revoke_tokens": "DELETE tokens",
    "invitations": "GET POST invitations",
    "withdraw_invitation": "DELETE invitation",
    "picks overlooked overrated": "GET recommendations",
    "picks_basis": "PATCH me",
    "welcome": "GET well_known",
    "dismissed": "GET dismissals",
    "dismiss undo_dismissal": "PUT DELETE dismissal",
    "my_services save_services": "GET PUT services",
    "films film_suggestions choose_film_to_log": "GET films",
    "add_film": "POST films",
    "film": "GET film, GET predictions, GET film_reviews",
    "film_shortcuts": "GET film",
    "similar_films": "GET similar",
    "poster": "GET poster",
    "film_details": "POST details",
    "start_lookup": "POST lookups",
    "lookup": "GET lookup",
    "extend_lookup": "POST more_finds",
    "add_found": "POST add_find",
    "rate": "PUT DELETE rating",
    "friends_ratings": "GET friends_ratings",
    "mark_seen": "PUT DELETE seen",
    "want": "PUT DELETE wanted",
    "watchlist": "GET their_watchlist",
    "watchlist_privacy": "PUT watchlist_privacy",
    "people": "GET people",
    "profile": "GET profile, GET films_seen",
    "following": "GET following",
    "friends": "GET friends",
    "trust": "PUT DELETE trust, PUT DELETE follow",
    "genre_trust set_genre_trust": "GET PUT DELETE trust",
    "block unblock": "PUT DELETE block",
    "diary": "GET their_diary",
    "log_viewing": "POST diary",
    "edit_viewing delete_viewing": "GET PATCH DELETE entry",
    "reviews": "GET reviews",
    "review": "GET PUT own_review",
    "read_review": "GET review, GET review_comments, GET review_like",
    "edit_review": "PATCH DELETE review",
    "lists": "GET their_lists",
    "create_list": "POST lists",
    "list": "GET list, GET list_items, GET list_comments, GET list_like",
    "edit_list delete_list": "PATCH DELETE list",
    "share_list": "GET editors",
    "set_list_editor stop_editing_list": "PUT DELETE editor",
    "arrange_list change_list_item move_list_item list_note": "PUT DELETE list_item",
    "film_lists": "GET lists_for_film",
    "feed": "GET feed",
    "notifications": "GET notifications",
    "read_notifications": "POST notifications_read",
    "like_review": "PUT DELETE review_like",
    "like_list": "PUT DELETE list_like",
    "comment_on_review": "POST review_comments",
    "comment_on_list": "POST list_comments",
    "comment delete_comment": "GET DELETE comment",
    "report_review": "POST report_review",
    "report_list": "POST report_list",
    "report_comment": "POST report_comment",
    "report_member": "POST report_member",
    "together trust_advice": "GET together",
    "both_rated": "GET both_rated",
    "dismiss_nudge": "POST nudge",
    "track_record": "GET track_records",
    "network": "GET network",
    "people_to_follow few_people_to_follow": "GET suggestions",
    "answer_suggestion": "PUT follow, PUT DELETE dismissed_person",
    "restore_suggestions": "DELETE dismissed_people",
    "statistics": "GET statistics",
    "year_in_review": "GET year",
    "nights create_night": "GET POST nights",
    "night edit_night cancel_night": "GET PATCH DELETE night",
    "night_guests": "GET invitable",
    "change_night_guest": "PUT DELETE guest",
    "reply_to_night": "PUT night_reply",
    "night_filters": "PUT night_filters",
    "night_film": "PUT DELETE vote, PUT night_film",
    "reopen_night": "DELETE night_film",
    "log_night": "POST night_log",
    "imports": "GET POST imports",
    "import": "GET import, GET import_items",
    "import_conversion": "GET import_conversion",
    "change_import": "POST start_import, POST import_dates, POST discard_import, POST import_command",
    "choose_film settle_item": "PUT import_item",
    "research_consent": "GET PUT research_consent",
    "research": "GET research_application, GET research_exports",
    "apply_as_researcher": "PUT research_application",
    "request_research_export": "POST research_exports",
    "download_research_export": "POST research_download",
}
"""The names of pages, and the methods and names of the API's routes that do the same."""
EXEMPT = {
    "setup": "It makes the first account.",
    "invitation": "It makes an account.",
    "remove_simulation": "It is an admin's, who has `filmtrust demo --remove`.",
    "report_sent": "It only confirms a report, as the API's reply does.",
    "rss": "It is for programs already.",
    "healthz": "It is for programs already.",
}
EXEMPT_PREFIXES = {
    ("account_", "mfa_", "socialaccount_", "openid_connect_", "confirm_by_provider", "leave_without_password"): (
        "Signing in, and changing how to, must be out of a token's reach."
    ),
    ("admin:",): "It is not a member's.",
}


def test_every_page_has_a_counterpart():
    skipped = ("api:", *(prefix for some in EXEMPT_PREFIXES for prefix in some))
    pages = {route.name for route in routes() if not route.name.startswith(skipped)} | {"poster"}
    assert pages == {*" ".join(COUNTERPARTS).split(), *EXEMPT}


def test_every_counterpart_exists():
    views = {route.name: getattr(route.callback, "cls", None) for route in urlpatterns}
    for counterpart in ", ".join(COUNTERPARTS.values()).split(", "):
        *methods, name = counterpart.split()
        assert all(hasattr(views[name], method.lower()) for method in methods), counterpart
