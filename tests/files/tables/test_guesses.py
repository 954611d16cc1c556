"""Tables that could be misread: each is read rightly, or the doubt is stated."""

import numpy as np
import pytest

from knnlab.core.errors import InputError
from knnlab.document.view import Lab
from knnlab.files.lab import save_lab
from knnlab.files.opening import open_data
from knnlab.files.tables.options import ReadOptions
from tests.files.tables.test_formats import saved
from tests.files.tables.test_tables import labels
from tests.files.test_columns import TEAM, headerless
from tests.files.workbooks import xlsx

POINTS = "x,y\n0.5,1\n1.5,3\n2.5,2\n7.5,9\n"


@pytest.mark.parametrize("name", ['"# 2"', "# 2", "% b", "//c"])
def test_a_name_that_starts_like_a_comment(read, said, name):
    text = f"name,x,y\nA,1,1\n{name},1,2\n# a, real, comment\nC,9,9\n"
    assert list(read(text).names) == ["A", name.strip('"'), "C"]
    assert "Line 3 starts like a comment" in said(text) and "Line 4 is not data" in said(text)


def test_every_comment_is_reported(said):
    assert "Lines 4 and 6 are not" in said("# a\nx,y\n1,2\n#3,4\n5,7\n% end")
    assert "not data" not in said("# x y\n1 2\n5 7")


def test_a_large_first_column_is_kept_unless_it_is_a_serial_number(read):
    text = headerless(lambda n: 10_000 + n * 21_919 % 50_000)
    assert read(text).features == ("x1", "x2", "x3")
    assert len(read(headerless(lambda n: 5000 + min(n, 28) * 70)).features) == 3
    assert len(read(headerless(lambda n: 1_000_000 + n % 28 * 70)).features) == 2


@pytest.mark.parametrize(
    "text",
    [
        ",P,Q,R\nP,0,1.5,8\nQ,1.5,0,7\nR,8,7,0",
        ",P,Q,R\nP,0,,\nQ,1.5,0,\nR,8,7,0",
        ",0,1,2\n0,0,1.5,8\n1,1.5,0,7\n2,8,7,0",
        "1 .5 .2\n.5 1 .7\n.2 .7 1",
    ],
)
def test_a_matrix_of_distances_is_refused(read, text):
    with pytest.raises(InputError, match=r"matrix of distances.*--features"):
        read(text)


def test_a_square_table_is_read_unless_it_is_such_a_matrix(read):
    assert len(read("0 1.5 8\n2.5 0 7\n8 7 0")) == len(read("1 0 0\n0 1 0\n0 0 1")) == 3
    assert len(read("0 1.5 8\n1.5 0 7\n8 7 0", features=["x1", "x2", "x3"]).features) == 3


def test_na_is_a_class_among_codes_and_can_be_made_one(read, said):
    assert labels(read("x,class\n1.5,NA\n2,EU\n3,AS\n4,")) == ["NA", "EU", "AS", None]
    text = "x,class\n1.5,NA\n2,Europe\n3,Asia"
    assert labels(read(text))[0] is None and "write 'NA" in said(text)
    assert labels(read(text.replace("NA", "'NA")))[0] == "NA"


@pytest.mark.parametrize("code", ["2A", "K 77"])
def test_a_column_of_codes_is_set_aside(read, said, code):
    text = f"dep,long,lat\n13,5.1,43.4\n29,-4.2,48.3\n{code},8.8,41.9\n59,3.1,50.6"
    assert read(text).features == ("long", "lat")
    assert "Not used: “dep”" in said(text)


@pytest.mark.parametrize("row", ["17O,60", "17a,60", "171,6B", "1.7B,60"])
def test_a_typo_is_not_a_code(read, row):
    first = "1.8" if "." in row else "180"
    with pytest.raises(InputError, match=r"Line 4.* not a number"):
        read(f"height,weight\n{first},80\n165,55\n{row}\n190,91")


def test_an_outcome_is_the_label_or_is_named(read, said):
    rows = [("FM"[n % 2], 20.5 + n, n // 3 % 2) for n in range(8)]
    text = "sex,age,bought\n" + "".join(f"{s},{a},{b}\n" for s, a, b in rows)
    assert read(text).label_column == "bought" and "rather than “sex”" in said(text)
    text = "Survived,Age,Embarked\n" + "".join(f"{b},{a},{s}\n" for s, a, b in rows)
    assert "rather than “Survived”" in said(text)
    text = "id,won,side,age,port\n" + "".join(
        f"{n},{b},{s},{a},{'CQ'[n // 4]}\n" for n, (s, a, b) in enumerate(rows)
    )
    assert read(text).label_column == "won" and "rather than “side” and “port”" in said(text)
    assert "rather than “won”" in said(text.replace("port", "classe"))


def test_words_that_are_all_different_are_names(read):
    document = read("0 0 P1\n10 5 P2\n11 4 P3\n4 5 P4")
    assert (document.classes, document.name(1)) == ((), "P2")


def test_a_word_that_never_changes_is_no_label(read):
    assert read("x,state\n1.5,checked\n2,checked\n7,checked").classes == ()


def test_ignored_columns_are_kept_in_tables_and_labs(read, tmp_path):
    save_lab(Lab(read(TEAM)), path := tmp_path / "team.knnlab")
    ignore = ["WEIGHT", "Poste", "Nom"]
    for document in (
        read(TEAM, ignore=ignore),
        open_data(path, ReadOptions(ignore=ignore)).lab.document,
    ):
        assert (document.features, document.classes, document.names) == (("height",), (), None)
        assert {"weight", "Poste", "Nom"} < {column.name for column in document.other_columns}


@pytest.mark.parametrize(
    "content",
    [
        "1\n1\n2\n2\n",
        "\ufeffkind\r\n1\r\n1\r\n2.0\r\n2\r\n\r\n",
        '# about\n"1"\n\n"1"\n\n2\n\n2',
        "class;\n1;\n1;\n2;\n2;\n",
        saved(np.save, np.array([1.0, 1, 2, 2])),
        xlsx({"A": [["class"], [1], [1], [2], [2]]}),
    ],
    ids=range(6),
)
def test_classes_from_a_file(read, file_of, content):
    document = read(POINTS, labels=file_of(content, "labels"))
    assert (labels(document), document.settings.algorithm) == (list("1122"), "knn")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("\na\nb\na\n", [None, "a", "b", "a"]),
        ("?\na\nb\na\n\n", [None, "a", "b", "a"]),
        ("\na\n\nb\na\n\n", ["a", None, "b", "a"]),
    ],
)
def test_empty_lines_do_not_shift_the_classes(read, file_of, content, expected):
    assert labels(read(POINTS, labels=file_of(content, "labels"))) == expected


@pytest.mark.parametrize("thousand", ["1,000", "1.000"])
def test_a_thousand_is_not_the_class_one(read, thousand):
    document = read(f'x,class\n1,1\n2,"{thousand}"\n4,1.0\n7,"{thousand}"')
    assert labels(document) == ["1", thousand] * 2
    assert labels(read("x,class\n1,1.000\n2,2.000\n4,1.000\n7,2.000")) == ["1", "2"] * 2


def test_a_file_of_classes_replaces_those_of_a_lab(read, file_of, tmp_path):
    save_lab(Lab(read("x,class\n1,A\n2,B\n5,A\n7,B")), path := tmp_path / "a.knnlab")
    options = ReadOptions(labels=file_of("big cat\n\ndog, small\n\n", "labels"))
    document = open_data(path, options).lab.document
    assert labels(document) == ["big cat", None, "dog, small", None]
    assert list(document.other_columns[0].cells) == list("ABAB")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1\n1\n2\n", "3 rows, but the table has 4"),
        ("a\na\nb\nb\nb", "5 rows"),
        ("class\na\na\nb", "3 rows"),
        ("\na\nb\na\n\n", "may be a row or not"),
        ("0,a\n1,a\n2,b\n3,b", "one column"),
    ],
)
def test_a_file_of_classes_that_does_not_fit(read, file_of, content, message):
    with pytest.raises(InputError, match=f"^“labels”: .*{message}"):
        read(POINTS, labels=file_of(content, "labels"))


@pytest.mark.parametrize(
    "cells", ["13,29,2A,59", "5501,5520,K 77,5533", "01,29,7B,59", "13,7B,7B,59"]
)
def test_codes_are_set_aside_in_any_column(read, cells):
    rows = (f"{n}.5,{n * n}.5,{cell}" for n, cell in enumerate(cells.split(",")))
    assert read("long,lat,dep\n" + "\n".join(rows)).features == ("long", "lat")


def test_a_sorted_measurement_with_repeats_is_no_serial_number(read):
    assert len(read(headerless(lambda n: 400_000 + min(n, 28) * 9173)).features) == 3


def test_na_and_one_other_code_are_two_classes(read):
    assert labels(read("x,continent\n1.5,NA\n2,EU\n3,NA\n4,EU")) == ["NA", "EU", "NA", "EU"]


def test_declared_categories_are_the_label_even_without_repeats(read):
    head = "@relation r\n@attribute a real\n@attribute s string\n@attribute c {p,q,r}\n@data\n"
    assert labels(read(head + "1,u,p\n2,u,q\n4,v,r")) == ["p", "q", "r"]


def test_the_only_column_of_0s_and_1s_is_named_when_there_is_no_label(said):
    text = "churn,age,bill\n" + "".join(f"{n % 2},{n}.5,{n * n}.5\n" for n in range(8))
    assert "It could be “churn”" in said(text)


def test_a_declared_0_or_1_that_is_chosen_stays_a_number_to_be_scaled(read):
    text = "@relation r\n@attribute a real\n@attribute f {0,1}\n@data\n1,0\n2,1\n4,0"
    document = read(text, features=["a", "f"])
    assert not document.categories and document.values[:, 1].tolist() == [0, 1, 0]


@pytest.mark.parametrize("place", [1, 8])
@pytest.mark.parametrize(("outcome", "most_kin"), [("Survived", 2), ("Returned", 3)])
def test_a_flag_at_an_end_outranks_words_in_the_middle(read, place, outcome, most_kin):
    rows = [["Id", "Deck", "Sex", "Age", "Kin", "Children", "Fare", "Port"]]
    rows[0].insert(place, outcome)
    for n in range(30):
        kin = [n % most_kin, n // 4 % most_kin]
        rows.append([n + 1, 1 + n // 10, "FM"[n % 2], 20 + n * 7 % 31, *kin, n + 0.5, "CQS"[n % 3]])
        rows[-1].insert(place, n // 3 % 2)
    assert read("\n".join(",".join(map(str, row)) for row in rows)).label_column == outcome


def test_a_row_of_units_above_categories_is_left_out(read):
    rows = [",".join("uv"[n >> bit & 1] for bit in range(3)) for n in range(8)]
    assert len(read("\n".join(["a,b,class", ",,-", *rows]))) == 8
    signs = [row.replace("u", "-").replace("v", "+") for row in rows]
    assert len(read("\n".join(["a,b,class", *signs]))) == 8
