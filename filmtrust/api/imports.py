"""Bringing a history in."""

from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.serializers import (
    BooleanField,
    CharField,
    DateTimeField,
    DictField,
    FileField,
    FloatField,
    IntegerField,
    ListField,
)

from filmtrust.api.base import View, operation
from filmtrust.api.fields import Choice, FilmReply, Shape, film_id, search_text
from filmtrust.api.paging import PageQuery, paged
from filmtrust.films.selectors import film_or_404
from filmtrust.imports import selectors, services
from filmtrust.imports.history import Scale
from filmtrust.imports.models import Effect, Import, Outcome, Sharing, Status


class ScaleInput(Shape):
    scale = ListField(child=FloatField(), min_length=2, max_length=2, required=False, help_text="Low, then high.")

    def validate_scale(self, ends: list[float]) -> Scale:
        return Scale(*ends)


class ChoicesInput(ScaleInput):
    sharing = Choice(Sharing.values, required=False)
    restore_account = BooleanField(required=False, help_text="Whether a FilmTrust export restores follows and trust.")


class UploadInput(ChoicesInput):
    file = FileField()
    preview = BooleanField(default=False, help_text="Whether it waits to be started.")
    day_first = BooleanField(required=False)


class DatesInput(Shape):
    day_first = BooleanField()


class ItemsQuery(PageQuery):
    q = search_text("Part of a title.")
    outcome = Choice(Outcome.values, required=False)
    effect = Choice(Effect.values, required=False)
    is_loose = BooleanField(required=False, help_text="Matched to a film of another title or year.")


class SettlementInput(Shape):
    outcome = Choice(("matched", "created", "skipped"), default="matched")
    film = film_id(required=False, help_text="For `matched`.")


class ImportReply(Shape):
    id = IntegerField()
    name = CharField()
    created_at = DateTimeField()
    status = Choice(Status.values)


class FullImportReply(ImportReply):
    message = CharField(allow_null=True, help_text="Why the file was refused, or what you must answer.")
    stalled = BooleanField()
    format = CharField(allow_null=True)
    scale = ListField(child=FloatField(), allow_null=True)
    scale_guessed = BooleanField()
    notes = ListField(child=CharField())
    sharing = Choice(Sharing.values)
    films = DictField(child=IntegerField(), source="tally.items", help_text="By outcome.")
    rows = DictField(child=IntegerField(), source="tally.rows", help_text="By outcome.")
    effects = DictField(child=IntegerField(), source="tally.effects")
    added = DictField(child=IntegerField())


class ImportItemReply(Shape):
    id = IntegerField()
    title = CharField()
    year = IntegerField(allow_null=True)
    stars = FloatField(allow_null=True)
    imdb_id = CharField(allow_null=True)
    outcome = Choice(Outcome.values)
    effect = Choice(Effect.values, allow_null=True)
    reason = CharField(allow_null=True)
    where = CharField()
    rows = IntegerField()
    film = FilmReply(allow_null=True)
    candidates = FilmReply(many=True)


class BandReply(Shape):
    stars = FloatField()
    lowest = FloatField()
    highest = FloatField()
    count = IntegerField()


class ConversionReply(Shape):
    results = BandReply(many=True)


class ImportView(View):
    def own(self, import_id: int) -> Import:
        return get_object_or_404(selectors.imports_of(self.member), pk=import_id)


class Imports(View):
    parser_classes = [MultiPartParser]

    @operation(paged(ImportReply), query=PageQuery)
    def get(self) -> Any:
        """Your imports"""
        return self.pager.reply(self.pager.rows(selectors.imports_of(self.member)))

    @operation(FullImportReply, body=UploadInput, status=202)
    def post(self, file: Any, **choices: Any) -> Any:
        """Upload a file

        A worker imports it, so read it again until its status is `done`, `preview`, `asking` or `failed`.
        """
        return _in_full(services.start_import(self.member, file.read(), file.name, **choices))


class OneImport(ImportView):
    @operation(FullImportReply)
    def get(self, import_id: int) -> Any:
        """An import"""
        return _in_full(self.own(import_id))

    @operation(FullImportReply, status=202)
    def delete(self, import_id: int) -> Any:
        """Cancel or undo an import"""
        services.undo(self.own(import_id))
        return _in_full(self.own(import_id))


class Conversion(ImportView):
    @operation(ConversionReply, query=ScaleInput)
    def get(self, import_id: int, scale: Scale | None = None) -> Any:
        """The stars that the scores of an import in preview would become"""
        job = self.own(import_id)
        if job.status != Status.PREVIEW:
            raise Http404
        scale = scale or job.scale
        services.check_scale(scale, selectors.scores(job))
        names = ("stars", "lowest", "highest", "count")
        return {"results": [dict(zip(names, band, strict=True)) for band in selectors.conversion(job, scale)]}


class Start(ImportView):
    @operation(FullImportReply, body=ChoicesInput, status=202)
    def post(self, import_id: int, **choices: Any) -> Any:
        """Start an import that is in preview"""
        services.confirm(self.own(import_id), **choices)
        return _in_full(self.own(import_id))


class Dates(ImportView):
    @operation(FullImportReply, body=DatesInput, status=202)
    def post(self, import_id: int, day_first: bool) -> Any:
        """Answer an import that is asking how to read its dates"""
        services.answer_dates(self.own(import_id), day_first=day_first)
        return _in_full(self.own(import_id))


class Discard(ImportView):
    @operation()
    def post(self, import_id: int) -> None:
        """Forget an import that has written nothing, or has been undone"""
        services.discard(self.own(import_id))


class Command(ImportView):
    @extend_schema(parameters=[OpenApiParameter("command", location="path", enum=list(services.COMMANDS))])
    @operation(FullImportReply, status=202)
    def post(self, import_id: int, command: str) -> Any:
        """Match an import again, accept its likeliest films, use its ratings, or carry on after a stall"""
        if command not in services.COMMANDS:
            raise Http404
        services.COMMANDS[command](self.own(import_id))
        return _in_full(self.own(import_id))


class Items(ImportView):
    @operation(paged(ImportItemReply), query=ItemsQuery)
    def get(self, import_id: int, q: str, **filters: Any) -> Any:
        """The films in an import's file"""
        job = self.own(import_id)
        items = (selectors.find_items(job, q) if q else job.items).filter(**filters).order_by("pk")
        return self.pager.reply(list(map(_item, selectors.lines(job, self.pager.rows(items)))))


class Item(ImportView):
    @operation(ImportItemReply, body=SettlementInput)
    def put(self, import_id: int, item_id: int, outcome: str, film: int | None = None) -> Any:
        """Match one to a film, give it a new film, or skip it"""
        job = self.own(import_id)
        item = get_object_or_404(job.items, pk=item_id)
        services.settle(item, Outcome(outcome), None if film is None else film_or_404(film))
        item.refresh_from_db()
        return _item(selectors.lines(job, [item])[0])


def _in_full(job: Import) -> dict[str, Any]:
    history = job.history if job.outline else None
    return vars(job) | {
        "message": job.message or None,
        "stalled": selectors.has_stalled(job),
        "format": history and history.format,
        "scale": history and job.scale,
        "scale_guessed": bool(history and history.is_scale_guessed and not job.chosen_scale),
        "notes": history.notes if history else [],
        "tally": selectors.tally(job),
        "added": selectors.arrivals(job),
    }


def _item(line: selectors.Line) -> dict[str, Any]:
    return {"id": line.item.pk, **line.report(), "film": line.film, "candidates": line.candidates}
