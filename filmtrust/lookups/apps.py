from django.apps import AppConfig


class LookupsConfig(AppConfig):
    name = "filmtrust.lookups"
    verbose_name = "Wikidata and TMDB"

    def ready(self) -> None:
        from filmtrust.jobs.models import Kind
        from filmtrust.jobs.runner import handle
        from filmtrust.lookups import details, expiry, finding

        handle(Kind.FIND, finding.find)
        handle(Kind.DETAILS, details.fetch_details)
        handle(Kind.EXPIRE, expiry.expire)
