from django.urls import path

from filmtrust.pages.stats import views

urlpatterns = [
    path("people/<str:username>/statistics/", views.statistics, name="statistics"),
]
