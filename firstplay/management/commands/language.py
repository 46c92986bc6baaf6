from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from experiments.design.messages import all_messages, untranslated, write_language_file
from firstplay.management.base import FirstplayCommand
from groundwork.errors import InputError
from groundwork.languages.catalogues import catalogue_of, language_code, name_of
from groundwork.languages.formats import ENGLISH


class Command(FirstplayCommand):
    help = "Write a language's .po file to fill in. Run again, it updates and checks the file."
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("code", metavar="CODE", help="the language, such as fr or pt-br")
        parser.add_argument(
            "--shipped",
            action="store_true",
            help="update the file in Firstplay's source, and not the one in the data folder",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        language = language_code(options["code"])
        if language == ENGLISH:
            raise InputError("English needs no file. Reword a study under Texts.")
        folder: Path = settings.LANGUAGE_FOLDERS[0 if options["shipped"] else -1]
        path = folder / f"{language}.po"
        write_language_file(path, language)
        self.stdout.write(str(path))
        catalogue = catalogue_of(language)
        if catalogue.error:
            raise InputError(catalogue.error)
        count = len(all_messages())
        done = count - len(untranslated(language))
        self.note(f"{name_of(language)}: {done} of {count} messages are translated.")
        if catalogue.faults:
            raise InputError("\n".join(["These translations cannot be used:", *catalogue.faults]))
