from django.apps import AppConfig


class ServerConfig(AppConfig):
    name = "filmtrust.server"

    def ready(self) -> None:
        from celery.signals import task_prerun
        from django.core.signals import request_started

        from filmtrust.backups.following import follow_restore

        request_started.connect(follow_restore)
        task_prerun.connect(follow_restore)
