from filmtrust.server.processes import scheduler, workers
from filmtrust.server.running import WebCommand


class Command(WebCommand):
    help = "Migrates, then runs the web server, the workers and the scheduler until stopped."
    beside = scheduler() | workers()
