from datetime import datetime

from django.db import connection
from django.utils import timezone


def now() -> datetime:
    """The database's time. Leases, due times and heartbeats go by it, as the clocks of machines differ."""
    if connection.vendor == "sqlite":
        return timezone.now()
    connection.close_if_health_check_failed()
    connection.ensure_connection()
    with connection.wrap_database_errors:
        time: datetime = connection.connection.execute("SELECT clock_timestamp()").fetchone()[0]
    return time
