from django.urls import path

import filmtrust.core.ids  # noqa: F401 (it registers the `id` converter)
from filmtrust.pages.journal import diary, items, lists, reviews, shortcuts, watchlist

urlpatterns = [
    path("people/<str:username>/diary/", diary.diary, name="diary"),
    path("people/<str:username>/reviews/", reviews.reviews, name="reviews"),
    path("people/<str:username>/watchlist/", watchlist.watchlist, name="watchlist"),
    path("people/<str:username>/lists/", lists.lists, name="lists"),
    path("films/<int:film_id>/shortcuts/", shortcuts.shortcuts, name="film_shortcuts"),
    path("films/<int:film_id>/seen/", shortcuts.seen, name="mark_seen"),
    path("films/<int:film_id>/want/", shortcuts.want, name="want"),
    path("films/<int:film_id>/log/", diary.log, name="log_viewing"),
    path("films/<int:film_id>/lists/", items.film_lists, name="film_lists"),
    path("diary/log/", diary.choose_film, name="choose_film_to_log"),
    path("diary/<id:viewing_id>/", diary.edit, name="edit_viewing"),
    path("diary/<id:viewing_id>/delete/", diary.delete, name="delete_viewing"),
    path("reviews/<id:review_id>/", reviews.read, name="read_review"),
    path("reviews/<id:review_id>/edit/", reviews.edit, name="edit_review"),
    path("watchlist/privacy/", watchlist.set_privacy, name="watchlist_privacy"),
    path("lists/new/", lists.create, name="create_list"),
    path("lists/<id:list_id>/", lists.read, name="list"),
    path("lists/<id:list_id>/edit/", lists.edit, name="edit_list"),
    path("lists/<id:list_id>/delete/", lists.delete, name="delete_list"),
    path("lists/<id:list_id>/share/", lists.share, name="share_list"),
    path("lists/<id:list_id>/editors/", lists.set_editor, name="set_list_editor"),
    path("lists/<id:list_id>/step-down/", lists.step_down, name="stop_editing_list"),
    path("lists/<id:list_id>/films/", items.arrange, name="arrange_list"),
    path("lists/<id:list_id>/films/<int:film_id>/", items.change, name="change_list_item"),
    path("lists/<id:list_id>/films/<int:film_id>/move/", items.move, name="move_list_item"),
    path("lists/<id:list_id>/films/<int:film_id>/note/", items.note, name="list_note"),
]
