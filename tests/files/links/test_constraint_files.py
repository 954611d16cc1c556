import numpy as np
import pytest

from knnlab.core.errors import InputError
from knnlab.core.links import Links
from knnlab.document.model import new_document
from knnlab.files.links.constraint_files import LinkFile, read_constraints, write_constraints
from tests.files.conftest import guesses
from tests.files.workbooks import xlsx

NAMES = np.array(["Anna", "Léo B", "Max", "Zoé", "Max2"], dtype=object)
FIVE = new_document(np.zeros((5, 2)), names=NAMES)
MATRIX = "1,1,0,0,0\n1,1,0,-1,0\n0,0,1,0,0\n0,-1,0,1,0\n0,0,0,0,1"
FORMS = {
    "ours": "i,j,kind\n0,1,ML\n1,3,CL",
    "no header": "0;1;ml\r\n1;3;cl\r\n\r\n",
    "signs": "0\t1\t1\n1\t3\t-1",
    "NumPy": "0.000e+00 1.000e+00 1.000e+00\n1.000e+00 3.000e+00 -1.000e+00",
    "R": "0e+00,1,ML\n1e+00,3,CL",
    "kind first": "# links\nML 0 1\nCL 1 3",
    "other order": "Our links\n,kind,j,i\n0,must-link,1,0\n1,Cannot link,3,1",
    "matrix": MATRIX,
    "half a matrix": "0 1 0 0 0\n0 0 0 -1 0\n" + "0 0 0 0 0\n" * 3,
    "JSON": '{"ml": [[0, 1]], "cl": [[1, 3]], "sml": []}',
    "fenced JSON": '// ours\n```json\n{"ml": [[0, 1]], "cl": [[1, 3]]}\n```\n',
    "names": "a,b,type\nAnna,Léo B,ML\nLéo B,Zoé,CL",
    "spreadsheet": xlsx({"A": [["i", "j", "kind"], [0, 1, "ML"], [1, 3, "CL"]]}),
    "a must-link to itself": "2,2,ML\n0,1,ML\n1,3,CL",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form(file_of, form):
    links = read_constraints(file_of(FORMS[form]), FIVE).links
    assert links.triples() == [(0, 1, "ML"), (1, 3, "CL")]
    assert links.weights.tolist() == [1, 1]


@pytest.mark.parametrize(
    "text",
    [
        "i;j;kind;weight\n-;-;;-\n0;1;ML;\n1;3;CL;0,5",
        "ML 0 1\nCL 1 3 0.5",
        '{"ml": [[0, 1]], "scl": [[1, 3]], "scl_proba": [0.5]}',
    ],
)
def test_weights(file_of, text):
    assert read_constraints(file_of(text), FIVE).links.weights.tolist() == [1, 0.5]


def test_the_index_base_is_said_and_can_be_changed(file_of):
    found = read_constraints(file_of("1 2 -1"), FIVE)
    assert found.index_base == 0
    assert "a guess" in str(guesses(found)[0]) and "index base to 1" in str(guesses(found)[0])
    for sure in ("0 2 -1", "i,j,kind\n1,2,ML"):
        (said,) = guesses(read_constraints(file_of(sure), FIVE))
        assert str(said) == "The constraints count rows from 0."
    assert read_constraints(file_of("1 2 ML"), FIVE, 1).links.triples() == [(0, 1, "ML")]
    found = read_constraints(file_of("1 5 -1"), FIVE)
    assert (found.index_base, found.links.triples()) == (1, [(0, 4, "CL")])
    assert "from 1" in str(guesses(found)[0])


def test_three_links_between_three_points_are_not_a_matrix(file_of):
    three = new_document(np.zeros((3, 1)))
    assert len(read_constraints(file_of("0 1 1\n1 2 1\n0 2 -1"), three).links) == 3
    assert len(read_constraints(file_of("1 1 0\n1 1 0\n0 0 1"), three).links) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("i,j,kind\n1,5,ML", "Line 2: there is no row 5.*index base of 1"),
        ("0,1,ML\n\n-1,2,CL", "Line 3: there is no row -1"),
        ("0,1,ML\n2,2,CL", "Line 2: Max has a cannot-link to itself"),
        ("0,1,XL\n1,2,ML", "Line 1: “XL” is not a kind"),
        ("0,1,ML\n#DIV/0!,2,ML", "Line 2: “#DIV/0!”"),
        ("i,j,kind\n#N/A,2,ML\n0,1,ML", "Line 2: “#N/A”"),
        ("0,1,ML\n1.5,2,ML", "Line 2: “1.5” is not a row number"),
        ("0,1,ML,0", "Line 1: “0” is not a positive weight"),
        ("0,1,ML\n1,2", "Line 2 has the wrong number"),
        ("Anna,Max,ML\nAnna,Bob,CL", "Line 2: “Bob” is not the name"),
        ("Anna,Max\nMax,Zoé", "Line 1: a link needs"),
        (MATRIX[:-10], "5 rows and 5 columns"),
        (MATRIX[:-1] + "2", "Line 5: “2” is not 1, 0"),
        ('{"ml": [[0, 1], [0, 9]]}', "Link 2: there is no row 9"),
        ('{"ml": [[0]]}', "list of pairs"),
        ('{"sml": [[0, 1]], "sml_proba": []}', "one positive number"),
        ('{"ml": [[0,', "cut short"),
    ],
)
def test_a_fault_names_its_line(file_of, text, message):
    with pytest.raises(InputError, match=message):
        read_constraints(file_of(text), FIVE)


def test_a_name_that_two_points_share_is_refused(file_of):
    twins = new_document(np.zeros((3, 1)), names=np.array(["a", "b", "a"], dtype=object))
    with pytest.raises(InputError, match="“a” is the name of several points"):
        read_constraints(file_of("a,b,ML"), twins)


def test_names_and_links_stay_on_their_rows_when_a_value_is_missing(read, file_of):
    document = read("name,x,y\nAnna,,1\nBob,2,3\nCat,4,5")
    links = read_constraints(file_of("Bob,Cat,ML", "links.csv"), document).links
    assert links.triples() == [(1, 2, "ML")]
    assert np.isnan(document.values[0, 0]) and document.name(0) == "Anna"


@pytest.mark.parametrize(
    ("region", "text"),
    [
        ("C", "i,j,kind,weight 0,4,ML,1 1,2,CL,0.5"),
        ("fr_FR", "i;j;kind;weight 0;4;ML;1 1;2;CL;0,5"),
    ],
)
def test_links_that_are_off_are_left_out_and_counted(tmp_path, monkeypatch, region, text):
    links = Links.of([(0, 4), (1, 2), (2, 3)], [1, 0, 1], [1, 0.5, 1], [1, 1, 0])
    monkeypatch.setenv("LC_NUMERIC", region)
    (note,) = write_constraints(links, path := tmp_path / "links.csv")
    assert path.read_text().split() == text.split()
    assert note.values["count"] == 1
    assert read_constraints(path, FIVE).links.triples() == links[:2].triples()


def test_a_name_that_starts_like_a_comment_is_a_name(tmp_path):
    document = new_document(np.zeros((3, 2)), names=np.array(["#1", "#2", "Max"], dtype=object))
    (path := tmp_path / "links.csv").write_text("# ours\n#1,#2,ML\nMax,#1,CL\n#2,Max,CL\n")
    links = read_constraints(path, document).links
    assert links.triples() == [(0, 1, "ML"), (2, 0, "CL"), (1, 2, "CL")]


@pytest.mark.parametrize("must", [True, False])
@pytest.mark.parametrize(
    ("text", "weight"),
    [
        ("0 1\n1 3", 1),
        ("0 1 1\n1 3 1", 1),
        ("0 1 1\n1 3 2", 2),
        ("0;1\n1;3;0,5", 0.5),
        ("i,j\n0,1\n1,3", 1),
        ("id,j,i\n0,1,0\n1,3,1", 1),
        ("from,to\n0,1\n1,3", 1),
        (",a,b\n0,0,1\n1,1,3", 1),
        ("j,i,weight\n1,0,1\n3,1,4", 4),
        ("i,j,kind\n0,1,\n1,3,", 1),
        ("i,j,kind\n0,1,1\n1,3,1", 1),
        ("a,b\nAnna,Léo B\nLéo B,Zoé", 1),
        (MATRIX.replace("-1", "1"), 1),
    ],
)
def test_a_file_of_one_kind(file_of, text, weight, must):
    read, kind = read_constraints([LinkFile(file_of(text), must)], FIVE), "ML" if must else "CL"
    assert read.links.triples() == [(0, 1, kind), (1, 3, kind)]
    assert (read.links.weights.tolist(), read.doubts) == ([1, weight], [])


@pytest.mark.parametrize(
    "text", ["0 1 -1\n1 3 1", "0,1,0\n1,3,1", "0,1,CL\n1,3,ML", '{"ml": [[0, 1]]}']
)
def test_the_kind_given_never_overrules_the_file(file_of, text):
    with pytest.raises(InputError, match=r"(Line 2|Link 1) is a must-link"):
        read_constraints([LinkFile(file_of(text), False)], FIVE)


@pytest.mark.parametrize("text", ["0 3 1\n1 4 1", "i,j,type\n0,3,1"])
def test_nothing_but_ones_does_not_give_the_kind(file_of, text):
    with pytest.raises(InputError, match=r"Nothing but 1s .*--must-link or --cannot-link"):
        read_constraints(file_of(text), FIVE)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 3\n1 4", "Line 1: a link needs"),
        ("0 1 1\n3 4 2", "Line 2: “2” is not a kind"),
        ("i,j,weight\n0,1,1", "Line 2: a link needs"),
        ("i,j,kind\n0,1,\n1,2,", "Line 2: the column “kind” is empty"),
        ("a;b;Type;poids\n0;1;ML;1\n1;2;;2", "Line 3: the column “Type” is empty"),
    ],
)
def test_a_file_without_kinds_asks_for_one(file_of, text, message):
    with pytest.raises(InputError, match=f"{message}.*--must-link or --cannot-link"):
        read_constraints(file_of(text), FIVE)


def test_zero_is_a_cannot_link_unless_something_else_is(file_of):
    read = read_constraints(file_of("0,1,1\n0,3,0"), FIVE)
    assert read.links.triples() == [(0, 1, "ML"), (0, 3, "CL")]
    assert "0 for a cannot-link" in str(read.cautions[0])
    with pytest.raises(InputError, match="Line 2: “0” is unclear"):
        read_constraints(file_of("0,1,1\n0,3,0\n1,3,-1"), FIVE)


def test_several_files_share_one_base_and_a_fault_names_its_file(file_of):
    must, cannot = LinkFile(file_of("1 2", "a.txt"), True), LinkFile(file_of("1 5", "b.txt"), False)
    read = read_constraints([must, cannot, LinkFile(file_of("", "c.txt"), True)], FIVE)
    assert (read.index_base, read.links.triples()) == (1, [(0, 1, "ML"), (0, 4, "CL")])
    assert str(read.cautions[-1]) == "[c.txt] The file holds no links."
    with pytest.raises(InputError, match=r"“b\.txt”: Line 1: there is no row 5"):
        read_constraints([LinkFile(file_of("0 2", "d.txt"), True), cannot], FIVE)
