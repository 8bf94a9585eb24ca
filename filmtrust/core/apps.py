from django.apps import AppConfig


class CoreConfig(AppConfig):
    name = "filmtrust.core"
    verbose_name = "Site"
