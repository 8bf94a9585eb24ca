from django.urls import path
from django.views.generic import TemplateView

urlpatterns = [path("nights/", TemplateView.as_view(template_name="nights/nights.html"), name="nights")]
