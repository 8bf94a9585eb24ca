from django.urls import path

from filmtrust.pages.stats import views

urlpatterns = [
    path("people/<str:username>/statistics/", views.statistics, name="statistics"),
    path("people/<str:username>/statistics/<int:year>/", views.year_in_review, name="year_in_review"),
]
