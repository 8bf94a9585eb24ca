from django.urls import path

import filmtrust.core.ids  # noqa: F401  (it registers the converter for ids)
from filmtrust.pages.nights import evening, planning

urlpatterns = [
    path("nights/", planning.nights, name="nights"),
    path("nights/new/", planning.create, name="create_night"),
    path("nights/<id:night_id>/", evening.night, name="night"),
    path("nights/<id:night_id>/edit/", planning.edit, name="edit_night"),
    path("nights/<id:night_id>/cancel/", planning.cancel, name="cancel_night"),
    path("nights/<id:night_id>/guests/", planning.guests, name="night_guests"),
    path("nights/<id:night_id>/guests/change/", planning.change_guest, name="change_night_guest"),
    path("nights/<id:night_id>/reply/", evening.reply, name="reply_to_night"),
    path("nights/<id:night_id>/filters/", evening.filters, name="night_filters"),
    path("nights/<id:night_id>/films/<int:film_id>/", evening.choose, name="night_film"),
    path("nights/<id:night_id>/reopen/", evening.reopen, name="reopen_night"),
    path("nights/<id:night_id>/log/", evening.log, name="log_night"),
]
