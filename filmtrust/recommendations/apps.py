from django.apps import AppConfig
from threadpoolctl import threadpool_limits


class RecommendationsConfig(AppConfig):
    name = "filmtrust.recommendations"

    def ready(self) -> None:
        from filmtrust.jobs.models import Kind
        from filmtrust.jobs.runner import handle
        from filmtrust.recommendations import build, publishing, refresh, spread

        threadpool_limits(1)  # the matrices are small, and other processes have the other cores
        handle(Kind.SPREAD, spread.spread)
        handle(Kind.REFRESH, refresh.refresh)
        handle(Kind.BUILD, build.build)
        handle(Kind.STEP, build.take_step)
        handle(Kind.PICK, refresh.pick)
        handle(Kind.TIDY, publishing.tidy)
