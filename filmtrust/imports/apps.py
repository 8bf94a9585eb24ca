from django.apps import AppConfig


class ImportsConfig(AppConfig):
    name = "filmtrust.imports"

    def ready(self) -> None:
        from filmtrust.imports.steps import step
        from filmtrust.jobs.models import Kind
        from filmtrust.jobs.runner import handle

        handle(Kind.IMPORT, step)
