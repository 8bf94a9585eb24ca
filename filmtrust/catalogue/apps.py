from django.apps import AppConfig


class CatalogueConfig(AppConfig):
    name = "filmtrust.catalogue"

    def ready(self) -> None:
        from filmtrust.catalogue.worker import run_load
        from filmtrust.jobs.models import Kind
        from filmtrust.jobs.runner import handle

        handle(Kind.LOAD, run_load)
