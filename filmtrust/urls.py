from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("api/v1/", include("filmtrust.api.urls")),
    path("", include("filmtrust.pages.urls")),
    path("accounts/", include("filmtrust.pages.signin.urls")),
    path("admin/", admin.site.urls),
]
handler500 = "filmtrust.pages.failures.server_error"
