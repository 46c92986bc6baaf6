"""The ways in which people and spreadsheets save one table."""

import csv
import io

import openpyxl


def as_csv(rows, encoding="utf-8", **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append([int(cell) if cell.isdecimal() else cell or None for cell in row])
    book.save(file := io.BytesIO())
    return file.getvalue()


def _untidy(rows):
    header, *body = rows
    blank = [""] * len(header)
    return [
        ["Exported, in May"],
        [],
        [f" {name.upper()} " for name in header],
        blank,
        *body,
        blank,
        [],
    ]


WAYS = {
    "semicolons": lambda rows: as_csv(rows, delimiter=";"),
    "a sep line": lambda rows: b"sep=;\r\n" + as_csv(rows, delimiter=";"),
    "tabs": lambda rows: as_csv(rows, delimiter="\t", lineterminator="\n"),
    "a byte-order mark": lambda rows: as_csv(rows, "utf-8-sig", quoting=csv.QUOTE_ALL),
    "windows": lambda rows: as_csv(rows, "cp1252", delimiter=";"),
    "unicode text": lambda rows: as_csv(rows, "utf-16", delimiter="\t"),
    "an old mac": lambda rows: as_csv(rows, lineterminator="\r"),
    "untidy": lambda rows: as_csv(_untidy(rows)),
    "untidy semicolons": lambda rows: as_csv(_untidy(rows), delimiter=";"),
    "empty columns": lambda rows: as_csv([["", *row, "", ""] for row in rows]),
    "the header again": lambda rows: as_csv([*rows[:2], rows[0], *rows[2:]]),
    "xlsx": as_xlsx,
    "untidy xlsx": lambda rows: as_xlsx([["Some notes"]], _untidy(rows)),
}
