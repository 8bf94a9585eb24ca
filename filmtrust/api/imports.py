from typing import Any

from django.http import FileResponse, Http404
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from filmtrust.api.base import Input, MemberView, NumberField, PageInput, film_json, paged
from filmtrust.core.paging import Page, page_of
from filmtrust.films.selectors import film_or_404
from filmtrust.imports import selectors, services
from filmtrust.imports.exporting import archive_name, export_archive
from filmtrust.imports.history import Scale
from filmtrust.imports.models import Import, Outcome, Sharing


class ChoicesInput(Input):
    sharing = serializers.ChoiceField(Sharing.choices, required=False)
    scale = serializers.ListField(child=NumberField(), min_length=2, max_length=2, required=False)
    restore_account = serializers.BooleanField(allow_null=True, default=None)

    def validate_scale(self, ends: list[float]) -> Scale:
        return Scale(*ends)


class UploadInput(ChoicesInput):
    file = serializers.FileField()
    preview = serializers.BooleanField(default=False)
    day_first = serializers.BooleanField(allow_null=True, default=None)


class DatesInput(Input):
    day_first = serializers.BooleanField()


class ItemsInput(PageInput):
    outcome = serializers.ChoiceField(Outcome.choices, required=False)


class SettlementInput(Input):
    outcome = serializers.ChoiceField([Outcome.MATCHED, Outcome.CREATED, Outcome.SKIPPED], default=Outcome.MATCHED)
    film = serializers.IntegerField(min_value=1, max_value=2**63 - 1, default=None)


class ImportView(MemberView):
    def own(self, import_id: int) -> Import:
        return get_object_or_404(selectors.imports_of(self.member), pk=import_id)


class Imports(MemberView):
    parser_classes = [MultiPartParser]

    def get(self, request: Request) -> Response:
        page = page_of(selectors.imports_of(self.member), PageInput.read(request.query_params)["page"], 20)
        return Response(paged(request, page, _outline))

    def post(self, request: Request) -> Response:
        choices = UploadInput.read(request.data)
        file = choices.pop("file")
        return Response(_json(services.start_import(self.member, file.read(), file.name, **choices)), status=202)


class OneImport(ImportView):
    def get(self, request: Request, import_id: int) -> Response:
        return Response(_json(self.own(import_id)))

    def delete(self, request: Request, import_id: int) -> Response:
        services.undo(self.own(import_id))
        return Response(_json(self.own(import_id)), status=202)


class ImportCommand(ImportView):
    def post(self, request: Request, import_id: int, command: str) -> Response:
        job = self.own(import_id)
        if command == "start":
            services.confirm(job, **ChoicesInput.read(request.data))
        elif command == "dates":
            services.answer_dates(job, **DatesInput.read(request.data))
        elif command in services.COMMANDS:
            services.COMMANDS[command](job)
        else:
            raise Http404
        return Response(_json(self.own(import_id)), status=202)


class Items(ImportView):
    def get(self, request: Request, import_id: int) -> Response:
        job, filters = self.own(import_id), ItemsInput.read(request.query_params)
        number = filters.pop("page")
        page = page_of(job.items.filter(**filters).order_by("pk"), number, 200)
        return Response(paged(request, Page(selectors.lines(job, page.items), number, page.has_next), _item))


class OneItem(ImportView):
    def put(self, request: Request, import_id: int, item_id: int) -> Response:
        job, choice = self.own(import_id), SettlementInput.read(request.data)
        item = get_object_or_404(job.items, pk=item_id)
        services.settle(item, Outcome(choice["outcome"]), choice["film"] and film_or_404(choice["film"]))
        item.refresh_from_db()
        return Response(_item(selectors.lines(job, [item])[0]))


class Export(MemberView):
    def get(self, request: Request) -> FileResponse:
        return FileResponse(export_archive(self.member), as_attachment=True, filename=archive_name(self.member))


def _outline(job: Import) -> dict[str, Any]:
    return {"id": job.pk, "name": job.name, "created_at": job.created_at, "status": job.status}


def _json(job: Import) -> dict[str, Any]:
    tally, history = selectors.tally(job), job.history if job.outline else None
    return _outline(job) | {
        "message": job.message or None,
        "stalled": selectors.has_stalled(job),
        "format": history and history.format,
        "scale": history and job.scale,
        "scale_guessed": bool(history and history.is_scale_guessed and not job.chosen_scale),
        "notes": history.notes if history else [],
        "sharing": job.sharing,
        "films": tally.items,
        "rows": tally.rows,
        "effects": tally.effects,
        "added": selectors.arrivals(job),
    }


def _item(line: selectors.Line) -> dict[str, Any]:
    films = {"film": line.film and film_json(line.film), "candidates": list(map(film_json, line.candidates))}
    return {"id": line.item.pk, **line.report(), **films}
