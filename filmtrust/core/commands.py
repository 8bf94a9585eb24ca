import sys
from typing import Any, NoReturn

from django.core.management.base import BaseCommand, CommandError, CommandParser

from filmtrust.core.errors import RefusedError
from recommender.errors import InputError


class Command(BaseCommand):
    """Results go to standard output and messages to standard error. Bad input gives one line."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--traceback",
        "--verbosity",
        "--version",
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        def fail(message: str) -> NoReturn:
            print(f"Error: {message}. See `{parser.prog} --help`.", file=sys.stderr)
            sys.exit(2)

        parser = super().create_parser(prog_name, subcommand, **kwargs)
        if parser.called_from_command_line:
            parser.error = fail  # type: ignore[method-assign]
        return parser

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except (InputError, RefusedError) as error:
            raise CommandError(error) from error

    def say(self, message: str) -> None:
        self.stderr.write(message, style_func=str)
