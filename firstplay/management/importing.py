from argparse import ArgumentParser
from pathlib import Path
from typing import Any, ClassVar

from django.conf import settings
from django.contrib.auth.models import User
from rich.table import Table

from experiments.outside.importer import Importer, Preview, flag_of
from firstplay.management.base import FirstplayCommand
from games import Position, parse_code
from groundwork.errors import InputError, quoted

_PIECES = ".XO"  # by seat


class ImportCommand(FirstplayCommand):
    """The command of an importer. Its flags are the fields of the importer's upload page."""

    importer: ClassVar[type[Importer]]

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help="a CSV or xlsx file")
        for name, field in self.importer.options_form.base_fields.items():
            choices = [value for value, _ in getattr(field, "choices", ()) if value]
            parser.add_argument(
                flag_of(name),
                required=field.required,
                choices=choices or None,
                help=f"{field.label or name}. {field.help_text}",
            )
        parser.add_argument(
            "--owner", metavar="USER", help="whose it is (default: nobody's, so superusers see it)"
        )
        parser.add_argument(
            "--preview", action="store_true", help="show how the file is read, and store nothing"
        )

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        owner = _find_user(options["owner"]) if options["owner"] else None
        chosen = self._checked(options)
        try:
            with file.expanduser().open("rb") as opened:
                read = self.importer(opened, file.name, chosen)
        except OSError as error:
            raise InputError(f"Cannot read {file}: {error.strerror}.") from None
        preview = read.preview()
        self.stdout.write("\n".join([preview.summary, *preview.notes]))
        if options["preview"]:
            self._print_samples(preview)
            self.stdout.write("Nothing was stored.")
        else:
            self.stdout.write(f"Imported. See {settings.PUBLIC_URL}{read.store(owner)}")

    def _checked(self, options: dict[str, Any]) -> dict[str, str]:
        form = self.importer.options_form(options)
        for name, errors in form.errors.items():
            raise InputError(f"{flag_of(name)}: {errors[0]}")
        return form.cleaned_data

    def _print_samples(self, preview: Preview) -> None:
        if preview.rows:
            table = Table(*preview.header)
            for row in preview.rows:
                table.add_row(*row)
            self.print_table("", table)
        for board in preview.boards:
            rules = parse_code(board.code)
            pieces = [_PIECES[seat] for seat in Position.start(rules, board.cells).board]
            for cell in rules.blocked:
                pieces[cell] = "#"
            self.stdout.write(f"{board.code}: {board.caption}")
            for start in range(0, rules.cells, rules.cols):
                self.stdout.write("  " + " ".join(pieces[start : start + rules.cols]))


def _find_user(name: str) -> User:
    user = User.objects.filter(username=name).first()
    if not user:
        raise InputError(f"There is no account {quoted(name)}.")
    return user
