from django.urls import path

from filmtrust.pages.affinity import friends, together

urlpatterns = [
    path("people/<str:username>/together/", together.together, name="together"),
    path("people/<str:username>/together/films/", together.both_rated, name="both_rated"),
    path("people/<str:username>/together/advice/", together.trust_advice, name="trust_advice"),
    path("people/<str:username>/nudge/", friends.dismiss_nudge, name="dismiss_nudge"),
    path("people/<str:username>/suggestion/", friends.answer_suggestion, name="answer_suggestion"),
    path("friends/record/", friends.track_record, name="track_record"),
    path("friends/network/", friends.network, name="network"),
    path("friends/suggested/", friends.suggestions, name="people_to_follow"),
    path("friends/suggested/few/", friends.few_suggestions, name="few_people_to_follow"),
    path("friends/suggested/restore/", friends.restore_suggestions, name="restore_suggestions"),
]
