from filmtrust.catalogue.downloads import DOWNLOADS, check_path
from filmtrust.catalogue.models import Load
from filmtrust.catalogue.selectors import unfinished_loads
from filmtrust.core.transactions import atomic, take_turn
from filmtrust.jobs.models import Kind, Priority
from filmtrust.jobs.services import enqueue


@atomic
def request_load(source: str, *, background: bool) -> None:
    """Has the worker load a catalogue, unless it is loading that one already."""
    if source not in DOWNLOADS:
        check_path(source)
    take_turn("catalogues")
    if not unfinished_loads().filter(source=source, background=background).exists():
        load = Load.objects.create(source=source, background=background)
        enqueue(Kind.LOAD, [load.pk], Priority.OWN_CHANGE)
