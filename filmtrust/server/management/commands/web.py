from filmtrust.server.running import WebCommand


class Command(WebCommand):
    help = "Migrates, then runs the web server alone until stopped."
