from allauth.account.decorators import secure_admin_login
from allauth.account.models import EmailAddress
from django.contrib import admin
from django.urls import include, path

admin.site.site_header = admin.site.site_title = "FilmTrust admin"
admin.site.index_title = "Members, films and settings"
admin.site.enable_nav_sidebar = False
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]
admin.site.unregister(EmailAddress)  # with their own address on an account, an admin could reset its password unlogged

urlpatterns = [
    path("api/v1/", include("filmtrust.api.urls")),
    path("", include("filmtrust.pages.urls")),
    path("accounts/", include("allauth.urls")),
    path("admin/", admin.site.urls),
]
