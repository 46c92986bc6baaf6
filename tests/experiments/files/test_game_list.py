import io
import re
import zipfile

import openpyxl
import pytest
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from games import InputError
from games.lists import read_game_list
from games.models import Game, GameSet
from tests.support.fieldwork import upload
from tests.support.sheets import WAYS, as_csv, as_xlsx

GAMES = {"4x9, 4": "plain", "5x5, 4 L HV": "misère", "infxinf, 5 (P1 2p) (P2 K4)": "custom"}
CODES = [
    ["code", "category"],
    ["4x9, 4", "plain"],
    ["5 × 5 4 hv l", "misère"],
    ["infxinf, 5 (P2 K4) (P1 2p)", ""],
]
COLUMNS = [
    [
        "Game",
        "Rows",
        "Columns",
        "K",
        "Misère",
        "Directions",
        "P2 K",
        "P1 opens with two",
        "Category",
    ],
    ["long", "4", "9", "4", "no", "all", "", "FALSE", "plain"],
    ["odd", "5", "5.0", "4", "Yes", "no diagonals", "4", "0", "misère"],
    ["wide", "inf", "inf", "5", "", "", "4", "x", "NA"],
]


def read(content):
    data = content if isinstance(content, bytes) else content.encode()
    return read_game_list(io.BytesIO(data), "list")


@pytest.mark.parametrize("way", WAYS)
def test_a_list_reads_the_same_however_it_was_saved(way):
    assert read(WAYS[way](CODES)).categories == read(WAYS[way](COLUMNS)).categories == GAMES
    assert list(read(WAYS[way]([row[:1] for row in CODES])).categories) == list(GAMES)


@pytest.mark.parametrize(
    "text",
    [
        "4x9, 4\n3x3, 3 L",
        "My pilot\n\n4x9,4\n3x3 3 L\n",
        "Games\ncode\n4x9, 4\n3x3, 3 L\n",
        "Games,\ncode,notes\n4x9 4,\n3x3 3 L,misere\n",
        "Games, pilot 2\ncode\n4x9, 4\nCode\n3x3, 3 L\n",
        "code;notes\n4x9, 4;\n3x3, 3 L;variant, misere\n",
        '"Pilot" games\n"4x9, 4";\n"3x3, 3 L";\n',
        "board size;k;rules\n4 x 9;4.00E+00;\n3x3;3,0;L\n",
        'code,rows,misere,notes\n"4x9, 4" ,4,no,long\n"3x3, 3 L",3,yes\n',
    ],
)
def test_typed_lists(text):
    assert list(read(text).categories) == ["4x9, 4", "3x3, 3 L"]


def test_what_is_left_out_is_said():
    assert read('code,colour\n"3x3, 3",yes\n').notes == ["These columns are not used: colour."]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["é", "größe", "“€5”", "São Tomé", "5×5"])
def test_one_accent_at_the_end_of_a_long_file_is_read(encoding, word):
    text = f"code,notes,category\n3x3 3,{'a' * 300_000},\n4x4 3,,{word}\n"
    assert read(text.encode(encoding)).categories["4x4, 3"] == word


@pytest.mark.parametrize("word", ["∞", "игры", "五子棋", "🎲"])
def test_a_tiny_utf8_file_is_read_as_utf8(word):
    assert read(f"code,category\n3x3 3,{word}").categories == {"3x3, 3": word}


def test_a_line_that_is_taken_for_a_title_is_said():
    assert read("x4, 3\n3x3, 3").notes == ["'x4, 3' is taken for a title."]


def merged(cells):
    book = openpyxl.load_workbook(io.BytesIO(as_xlsx([["Games"], *COLUMNS])))
    book.worksheets[1].merge_cells(cells)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_merged_title_is_harmless():
    assert read(merged("A1:I1")).categories == GAMES


def with_parts_changed(data, change):
    source = zipfile.ZipFile(io.BytesIO(data))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name in source.namelist():
            archive.writestr(name, change(source.read(name)))
    return file.getvalue()


MANY = [[f"{rows}x{columns}, 3"] for rows in range(3, 13) for columns in range(3, 13)]


def test_a_workbook_is_parsed_no_further_than_its_first_fault():
    def damaged(rows, text):
        return with_parts_changed(as_xlsx(rows), lambda xml: xml.replace(text, b"<" + text))

    long = [*MANY, *[["1"] * 20] * 100, ["123456"]]
    assert list(read(as_xlsx(MANY)).categories) == [code for [code] in MANY]
    with pytest.raises(InputError, match="row 1: Bad game code"):
        read(damaged([["0x0, 3"], *long], b"123456"))
    with pytest.raises(InputError, match="not a whole xlsx"):
        read(damaged(MANY, b"12x12"))


def test_shared_strings_are_found_in_any_order():
    texts = [f"<x:si><x:r><x:t>{code}</x:t></x:r></x:si>" for [code] in reversed(MANY)]
    table = f'<x:sst xmlns:x="{SHEET_MAIN_NS}"><x:si/>{"".join(texts)}</x:sst>'
    part = f'<Override PartName="/xl/strings.xml" ContentType="{SHARED_STRINGS}"/>'

    def as_shared(xml):
        xml = xml.replace(b't="n"', b't="s"')
        return re.sub(rb"(<Types[^>]*>)", rb"\1" + part.encode(), xml)

    places = as_xlsx([[str(place)] for place in range(len(MANY), 0, -1)])
    with zipfile.ZipFile(file := io.BytesIO(with_parts_changed(places, as_shared)), "a") as archive:
        archive.writestr("xl/strings.xml", table)
    assert list(read(file.getvalue()).categories) == [code for [code] in MANY]


def zipped(size):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("part", b"0" * size)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "has no game"),
        ("name,age\nx,3\n", "has no game"),
        ("notes\n" * 21 + "3x3, 3", "has no game.*first 20 rows"),
        ("rows,k\n3,3\n", "header row: it needs code"),
        ("code,codes\n", "'code' and 'codes' mean the same"),
        ("code\n3x3 3\n\n30x3 3\n", "row 4: .*from 1 to 25"),
        ("3x3, 3\n4x4 3\n3 x 3 3\n", "row 3: 3x3, 3 is already in row 1"),
        ("3x3, 3\n".encode("utf-16")[:-1], "not text in UTF-8, UTF-16 or Windows-1252"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text in UTF-8"),
        ("code,category\n3x3 3,a\0b\n" + "\n" * 2000, "null character"),
        ("3x3 3\nchess\n", "row 2: Bad game code"),
        ("code,category\n4x9, 4,long\n", "row 2: it has more cells"),
        ("code,misere\n3x3 3,yes\n", "row 2: its columns contradict"),
        ("code,misere\n3x3 3 L,no\n", "row 2: its columns contradict"),
        ("code,directions\n3x3 3 D,all\n", "row 2: its columns contradict"),
        ("code,size\n3x3 3,4x4\n", "row 2: its columns contradict"),
        ("rows,cols,k\n3,3.5,3\n", "row 2: columns must be a whole number"),
        ("rows,cols,k\n3,,3\n", "row 2: it needs a code, or a size"),
        ("size,k\n9,3\n", "row 2: the size 9 is unclear"),
        ("size,k,misere\n3x3,3,maybe\n", "row 2: misere must be yes or no"),
        ('code\n"3x3, 3\n', "line 2: the row is cut off"),
        ('code\n"3x3, 3', "line 2: the row is cut off"),
        ('code,notes\n3x3 3,"a\n4x4 3,"b"\n', "line 2: the row is cut off"),
        (lambda: merged("E4:E5"), "row 4: cells are merged"),
        (lambda: as_xlsx([["code", "misere"], ["3x3 3", "=TRUE()"]]), "row 2: a formula"),
        (lambda: as_xlsx(CODES, CODES), "several sheets"),
        (lambda: as_xlsx(CODES)[:-300], "not a whole xlsx"),
        (b"\xd0\xcf\x11\xe0", "old or a locked Excel"),
        (lambda: b"x" * 5_000_001, "limit of 5 MB"),
        (lambda: zipped(50_000_001), "unpacks to over 50 MB"),
        (lambda: b"code\n" + b"\n" * 4_000_000, "row 50001: .*at most"),
        (lambda: as_csv([["x"] * 201]), "200 columns"),
    ],
)
def test_a_bad_or_ambiguous_list_is_refused_with_the_row_and_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content() if callable(content) else content)


def test_nothing_is_saved_until_the_preview_is_confirmed(paymaster):
    url, before = "/admin/upload-games/", Game.objects.count()
    confirm = {"previewed": upload(paymaster, url, as_csv(CODES)).context["sealed"]}
    refused = paymaster.post(url, confirm | {"name": "Catalogue"}).text
    assert 'id="name-error"><li>There is already a set' in refused
    assert 'value="Catalogue"' in refused
    assert "expired" in paymaster.post(url, {"previewed": "forged", "name": "Mine"}).text
    assert Game.objects.count() == before
    paymaster.post(url, confirm | {"name": "Mine"})
    saved = dict(GameSet.objects.get(name="Mine").games.values_list("code", "category"))
    assert saved == GAMES | {"4x9, 4": "rectangle"}
