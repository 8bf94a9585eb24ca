"""The `filmtrust` command."""

import atexit
import gc
import os
import pkgutil
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import cast

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, load_command_class

from filmtrust.research.management import commands as research_commands


def main() -> None:
    gc.set_threshold(100_000)  # the usual collections take a fifth of a command's time, and find next to nothing
    atexit.register(gc.freeze)  # as does the one at exit
    cast(TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8")
    name = sys.argv[1] if len(sys.argv) > 1 else ""
    try:
        if name in {module.name for module in pkgutil.iter_modules(research_commands.__path__)}:
            # These start faster, and leave no data folder behind, with the site's settings unread.
            load_command_class("filmtrust.research", name).run_from_argv(sys.argv)
        else:
            os.environ["DJANGO_SETTINGS_MODULE"] = "filmtrust.settings"
            settings = import_module("filmtrust.settings")  # Django would hide a wrong one behind "unknown command"
            if name == "health":  # it runs every few seconds, so it loads one app and not all
                vars(settings)["INSTALLED_APPS"] = ["filmtrust.jobs"]
                django.setup()
                load_command_class("filmtrust.server", name).run_from_argv(sys.argv)
            else:
                execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os._exit(141)  # the reader, such as `head`, has had enough
