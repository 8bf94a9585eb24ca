from django.apps import AppConfig


class ServerConfig(AppConfig):
    name = "filmtrust.server"

    def ready(self) -> None:
        from django.core.signals import request_started

        from filmtrust.backups.following import follow_restore
        from filmtrust.backups.safety import prune
        from filmtrust.jobs.models import Kind
        from filmtrust.jobs.runner import handle, job_started

        request_started.connect(follow_restore)
        job_started.connect(follow_restore)
        handle(Kind.PRUNE, prune)
