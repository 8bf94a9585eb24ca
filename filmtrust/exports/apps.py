from django.apps import AppConfig


class ExportsConfig(AppConfig):
    name = "filmtrust.exports"
    verbose_name = "Research"

    def ready(self) -> None:
        from filmtrust.exports.making import run_export
        from filmtrust.jobs.models import Kind
        from filmtrust.jobs.runner import handle

        handle(Kind.EXPORT, run_export)
