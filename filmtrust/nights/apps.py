from django.apps import AppConfig


class NightsConfig(AppConfig):
    name = "filmtrust.nights"

    def ready(self) -> None:
        from filmtrust.jobs.models import Kind
        from filmtrust.jobs.runner import handle
        from filmtrust.nights.drawing import draw_up

        handle(Kind.SHORTLIST, draw_up)
