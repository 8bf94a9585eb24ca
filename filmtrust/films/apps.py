from django.apps import AppConfig


class FilmsConfig(AppConfig):
    name = "filmtrust.films"

    def ready(self) -> None:
        from filmtrust.films.index import write_index
        from filmtrust.jobs.models import Kind
        from filmtrust.jobs.runner import handle

        handle(Kind.INDEX, write_index)
