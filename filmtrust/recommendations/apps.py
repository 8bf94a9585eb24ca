from django.apps import AppConfig


class RecommendationsConfig(AppConfig):
    name = "filmtrust.recommendations"

    def ready(self) -> None:
        from filmtrust.jobs.models import Kind
        from filmtrust.jobs.runner import handle
        from filmtrust.recommendations import build, refresh, spread

        handle(Kind.SPREAD, spread.spread)
        handle(Kind.REFRESH, refresh.refresh)
        handle(Kind.BUILD, build.build)
        handle(Kind.TIDY, build.tidy)
