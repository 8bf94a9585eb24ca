from django.apps import AppConfig


class StatusConfig(AppConfig):
    name = "filmtrust.status"

    def ready(self) -> None:
        from filmtrust.jobs.models import Kind
        from filmtrust.jobs.runner import handle
        from filmtrust.status import accuracy

        handle(Kind.REVIEW, accuracy.review)
        handle(Kind.MEASURE, accuracy.measure)
