from django.urls import path

import filmtrust.core.ids  # noqa: F401 (it registers the `id` converter)
from filmtrust.pages.social import feed, notifications, reactions, reports, rss

urlpatterns = [
    path("feed/", feed.feed, name="feed"),
    path("notifications/", notifications.notifications, name="notifications"),
    path("notifications/read/", notifications.read, name="read_notifications"),
    path("people/<str:username>/rss/", rss.rss, name="rss"),
    path("people/<str:username>/report/", reports.report, {"kind": "member"}, name="report_member"),
    path("comments/<id:comment_id>/", reactions.comment, name="comment"),
    path("comments/<id:comment_id>/delete/", reactions.delete_comment, name="delete_comment"),
    path("comments/<id:subject_id>/report/", reports.report, {"kind": "comment"}, name="report_comment"),
    path("reports/<id:report_id>/", reports.sent, name="report_sent"),
]
for kind in ("review", "list"):
    urlpatterns += [
        path(f"{kind}s/<id:post_id>/like/", reactions.like, {"kind": kind}, name=f"like_{kind}"),
        path(f"{kind}s/<id:post_id>/comment/", reactions.add_comment, {"kind": kind}, name=f"comment_on_{kind}"),
        path(f"{kind}s/<id:subject_id>/report/", reports.report, {"kind": kind}, name=f"report_{kind}"),
    ]
