from django.apps import AppConfig


class ScreeningConfig(AppConfig):
    name = "filmtrust.screening"

    def ready(self) -> None:
        from filmtrust.jobs.models import Kind
        from filmtrust.jobs.runner import handle
        from filmtrust.screening.job import screen

        handle(Kind.SCREEN, screen)
