"""From bytes to cells: encodings, headers, stacked tables, totals and spreadsheets."""

import io
import zipfile

import numpy as np
import pytest
from scipy.io import savemat

import knnlab
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.files.tables.options import GUESS
from knnlab.files.tables.read import read_table
from tests.files.tables.test_formats import X, Y, saved
from tests.files.tables.test_tables import labels
from tests.files.workbooks import xlsx, zipped

RUSSIAN = "имя;x;класс\nИван;1;да\nОля;2;да\nПетя;3;нет\n"
TEAM = "Nom;Taille;Espèce\rZoé;1,70;Mêlée\rLéo;1,98;Pilier\rFrançois;1,6;Mêlée\r"
TWO_TABLES = (
    "Ratings\nTrait,Oak,Elm\nCheap,3.5,4\nSolid,2,1.5\nLight,4,3\n\nWishes\nPerson,a,b,c\n"
    "Ann,3,2,1\nBob,4,2,6\nCy,1,9,4\nDi,8,8,1\n"
)


def edited(book, old, new, part="xl/worksheets/sheet1.xml"):
    archive = zipfile.ZipFile(io.BytesIO(book))
    parts = {name: archive.read(name).decode() for name in archive.namelist()}
    assert old in parts[part]
    return zipped(parts | {part: parts[part].replace(old, new)})


def merged(book, *ranges):
    tags = "".join(f'<mergeCell ref="{each}"/>' for each in ranges)
    return edited(book, "</sheetData>", f"</sheetData><mergeCells>{tags}</mergeCells>")


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp1252", "Windows-1252"), ("mac-roman", "Mac Roman"), ("utf-16", "UTF-16"), ("utf-8", "")],
)
def test_the_encoding_is_found_and_stated(read, said, encoding, name):
    content = TEAM.encode(encoding)
    assert labels(read(content, label="Espèce")) == ["Mêlée", "Pilier", "Mêlée"]
    assert f"Encoding: {name}" in said(content) if name else "Encoding" not in said(content)


@pytest.mark.parametrize("first", ["Âge", "Été", "€", "°C", "µ", "Œil", "à", "«a»", "BMI"])
def test_windows_text_is_not_taken_for_another(read, first):
    assert read(f"{first};y\n1,5;2\n3;4\n".encode("cp1252")).features == (first, "y")


def test_an_encoding_can_be_given(file_of, read):
    path = file_of(RUSSIAN.encode("cp1251"))
    assert list(knnlab.load(path, encoding="cp1251", label="класс").y) == ["да", "да", "нет"]
    assert read("a,b\n1.5,2\n".encode("utf-8-sig"), encoding="utf8").features == ("a", "b")
    for wrong in ("klingon", "hex"):
        with pytest.raises(InputError, match=f"no encoding “{wrong}”"):
            read(TEAM, encoding=wrong)


def test_a_stray_row_in_another_encoding_costs_only_its_accents(file_of):
    path = file_of(TEAM.encode() + "Chloé;1,5;Pilier".encode("cp1252"))
    data = knnlab.load(path, encoding="utf-8")
    assert data.names == ["Zoé", "Léo", "François", "Chlo�"]
    assert "not in UTF-8" in " ".join(data.notes)


def test_the_header_line_can_be_given(file_of, read):
    text = 'A "title; of; its; own\n1;2\n\nu,v\nx,y\n1.5,2\n3,4\n'
    data = knnlab.load(file_of(text), header_line=5)
    assert (data.feature_names, data.X.tolist()) == (["x", "y"], [[1.5, 2], [3, 4]])
    assert read("9,9\n" * 399 + "x,y\n1.5,2\n3,4", header_line=400).features == ("x", "y")
    assert read("x,y\n7,8\n1.5,2\n3,4", header_line=2).features == ("7", "8")
    for line in (3, 99):
        with pytest.raises(InputError, match=f"Line {line} is empty or past the end"):
            read(text, header_line=line)


@pytest.mark.parametrize(
    ("header", "answers"),
    [
        ('Q1,Q2,class\nHow often?,How far?,Group\n"{""Id"":1}","{""Id"":2}","{""Id"":3}"', "25"),
        ("Q1,Q2,class\nResponse,Response,Response", ["Yes", "No"]),
    ],
)
def test_a_survey_has_several_lines_of_header(read, header, answers):
    rows = "".join(f"\n{answers[n % 2]},{answers[n % 3 % 2]},{'AB'[n // 6]}" for n in range(12))
    document = read(header + rows, features=["Q1", "Q2"])
    assert labels(document) == ["A"] * 6 + ["B"] * 6


def test_a_pupil_who_was_absent_is_not_a_header(read):
    with pytest.raises(InputError, match="Line 2: “abs”"):
        read("name,u,v\nAnn,abs,abs\nBob,1,2\nCy,3,4\nDi,5,7")


def test_merged_headings_name_the_columns_together(read):
    rows = [["Pupil", "Term 1", None, "Term 2", None, "Group"], [None, *["Maths", "Art"] * 2, None]]
    rows += [[f"P{n}", n + 0.5, 7, n * n, 9 - n, "AB"[n % 2]] for n in range(4)]
    text = "\n".join(",".join("" if c is None else str(c) for c in row) for row in rows)
    for content in (merged(xlsx({"A": rows}), "A1:A2", "B1:C1", "D1:E1", "F1:F2"), text):
        document = read(content)
        assert document.features == ("Term 1 Maths", "Term 1 Art", "Term 2 Maths", "Term 2 Art")
        assert labels(document) == list("ABAB")


def test_of_two_tables_the_larger_is_read_and_either_can_be_chosen(read, said):
    assert "There are 2 tables, and the one at line 8" in said(TWO_TABLES)
    assert "--header-line 2" in said(TWO_TABLES)
    assert read(TWO_TABLES).values.shape == read(TWO_TABLES, header_line=8).values.shape == (4, 3)
    assert read(TWO_TABLES, header_line=2).values.tolist() == [[3.5, 4], [2, 1.5], [4, 3]]


@pytest.mark.parametrize("size", [5, 197, 198, 199, 200, 5000])
def test_a_table_ends_where_another_starts(read, said, size):
    text = "x,y\n" + "1.5,2\n" * size + "\nu,v\n7,8\n"
    assert len(read(text)) == size and f"--header-line {size + 3}" in said(text)
    assert len(read(text.replace("u,v", "x,y"))) == size + 1


@pytest.mark.parametrize(
    ("last", "rows"), [("Pays;67;69", 3), ("Tous;67;23", 3), (";67;69", 3), ("Ouest;43;9", 4)]
)
def test_a_total_is_left_out_whatever_it_is_called(read, said, last, rows):
    text = f"Zone;Pommes;Poires\nNord;12;30\nSud;15;28\nEst;40;11\n{last}"
    assert read(text).values.tolist()[:3] == [[12, 30], [15, 28], [40, 11]]
    assert len(read(text)) == rows and ("Line 5 is the sum" in said(text)) == (rows == 3)


@pytest.mark.parametrize(
    "text",
    ["n,x,y\nA,1,1\nB,2,2\nC,3,3\nD,6,6", "x,y,class\n10,5,a\n20,6,b\n30,7,a\n60,18,b"],
)
def test_a_sum_by_chance_stays(read, text):
    assert len(read(text)) == 4


@pytest.mark.parametrize(
    ("sizes", "name", "rows"),
    [
        ((12, 15, 40, 67), "Ouest", 4),
        ((1200, 1500, 4000, 6700), "Ouest", 4),
        ((1213, 1547, 4021, 6770), "Ouest", 4),
        ((1213, 1547, 4021, 6781), "Pays", 3),
        ((12, 15, 40, 67), "Ensemble du pays", 3),
        ((12, 15, 40, 67), "", 3),
    ],
)
def test_one_column_that_adds_up_is_not_enough_to_lose_a_row(read, sizes, name, rows):
    lines = zip(("Nord", "Sud", "Est", name), sizes, (30, 28, 11, 19), strict=True)
    assert len(read("Zone;Size;Rate\n" + "\n".join(f"{a};{b};{c}" for a, b, c in lines))) == rows


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ([1.921, "1,85", 2.741], [1.921, 1.85, 2.741]),
        ([1.921, "1,850", 2.741], [1.921, 1.85, 2.741]),
        ([1921, "1,850", 2741], [1921, 1850, 2741]),
        ([0.52, "2 %", 0.31], [0.52, 0.02, 0.31]),
        ([52, "35 %", 31], [52, 35, 31]),
        (["1,5"] * 300 + [1.921], [1.5] * 300 + [1.921]),
    ],
)
def test_a_typed_number_joins_the_number_cells(read, cells, values):
    book = xlsx({"A": [["u", "v"], *([cell, 0.5] for cell in cells)]})
    assert read(book).values[:, 0].tolist() == values


def test_a_decimal_comma_leaves_number_cells_alone(read):
    book = xlsx({"A": [["u"], [1.921], ["1,850"], [2741]]})
    assert read(book, decimal=",").values[:, 0].tolist() == [1.921, 1.85, 2741]


@pytest.mark.parametrize(("style", "seconds"), [(21, [192, 171]), (46, [192, 90_000])])
def test_times_are_seconds(read, said, style, seconds):
    book = xlsx({"A": [["time"], *([each / 86400] for each in seconds)]})
    archive = zipfile.ZipFile(io.BytesIO(edited(book, '"><v>', '" s="1"><v>')))
    styles = (
        f'<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="{style}"/></cellXfs></styleSheet>'
    )
    book = zipped(
        {name: archive.read(name) for name in archive.namelist()} | {"xl/styles.xml": styles}
    )
    assert read(book).values[:, 0].tolist() == seconds and "as seconds" in said(book)


def test_every_row_of_a_merged_cell_has_its_class(read):
    rows = [[None, n / 7, {0: "a", 150: "b"}.get(n)] for n in range(300)]
    book = merged(xlsx({"A": [[], [None, "u", "class"], *rows]}), "C3:C152", "C153:C301")
    assert labels(read(book)) == ["a"] * 150 + ["b"] * 149 + [None]


@pytest.mark.parametrize("result", ["<v>0</v>", "<v></v>", "<v/>"])
def test_formulas_that_were_never_computed_are_named_and_not_used(read, said, result):
    book = xlsx({"A": [[None, "u", "bmi", "w"], [None, 1.5, 77, 88], [None, 2.5, 77, 88]]})
    book = edited(edited(book, "<v>77</v>", f"<f>B2</f>{result}"), "<v>88", "<f>B2</f><v>0.5")
    book = edited(book, "</sheets>", '</sheets><calcPr fullCalcOnLoad="1"/>', "xl/workbook.xml")
    assert read(book).features == ("u", "w") and "never computed: “bmi”" in said(book)


def test_the_first_visible_table_is_read_even_without_numbers(said):
    words = [["hair", "x", "class"], *[["red", "big", "a"], ["dark", "small", "b"]] * 3]
    counts = [["class", "size"], ["a", 3], ["b", 3]]
    book = xlsx({"lists": words * 2, "notes": [["Read me"]] * 9, "survey": words, "sums": counts})
    book = edited(book, 'name="lists"', 'name="lists" state="hidden"', "xl/workbook.xml")
    assert read_table(book, GUESS, Control()).sheet == "survey"


@pytest.mark.parametrize(
    ("cells", "texts"),
    [
        (['"Hello there', "Win now", 'he said"'], None),
        (['"Hello" said Tom', 'a 5" nail', "See you"], None),
        (['"a ""b"" c"', '"d"', "e"], ['a "b" c', "d", "e"]),
        (['"two\nlines"', '"a\ttab"', "e"], ["two\nlines", "a\ttab", "e"]),
    ],
)
def test_quotation_marks_between_tabs(cells, texts):
    table = read_table("class\ttext" + "".join(f"\nham\t{c}" for c in cells), GUESS, Control())
    assert table.columns[1].cells.first(9) == (texts or cells)


def test_matlab_4_and_an_empty_class(read):
    document = read(saved(savemat, {"X": X, "y": Y}, format="4"))
    assert (document.values.tolist(), labels(document)) == (X.tolist(), list("11221"))
    classes = np.array(["a", "", "b", "b", "a"], dtype=object)
    assert labels(read(saved(savemat, {"X": X, "y": classes}))) == ["a", None, "b", "b", "a"]


def test_octave_arrays_are_not_stacked(read):
    matrix = "# name: X\n# type: matrix\n# rows: 2\n# columns: 2\n 1.5 2\n 3 4\n\n\n"
    assert read("# Created by Octave 8\n" + matrix).values.tolist() == [[1.5, 2], [3, 4]]
    with pytest.raises(InputError, match=r"Octave.*-v7"):
        read("# Created by Octave 8\n" + matrix * 2)


def test_sparse_arff(read):
    head = "@attribute «\xa0a real\n@attribute b real\n@attribute class { 'x, 1',y}\n@data\n"
    document = read(head + "{0 1.5}\n{1 2, 2 y}, {3}\n{}\n{0 4,2 'x, 1'} % last\n5,6,y")
    assert document.features == ("« a", "b")
    assert document.values.tolist() == [[1.5, 0], [0, 2], [0, 0], [4, 0], [5, 6]]
    assert labels(document) == ["x, 1", "y", "x, 1", "x, 1", "y"]


def test_a_sheet_that_explains_the_columns_is_not_the_table():
    book = xlsx({"key": [["name", "its meaning"]] * 8, "data": [list(range(8))] * 20})
    assert read_table(book, GUESS, Control()).sheet == "data"
