"""Most of a long table is cut in blocks. Whatever stands among them is read as in a short one."""

import numpy as np
import pytest

from knnlab.core.errors import InputError

COUNT = 30_000
RNG = np.random.default_rng(0)
VALUES = RNG.integers(-9999, 9999, (COUNT, 2)) / 100
CLASSES = RNG.integers(3, size=COUNT)


def lines(names=("0", "1", "2")):
    return [
        "x,y,class",
        *(f"{x},{y},{names[c]}" for (x, y), c in zip(VALUES.tolist(), CLASSES, strict=True)),
    ]


@pytest.mark.parametrize("names", [("0", "1", "2"), ("bleu", "céleri", "東京")])
@pytest.mark.parametrize(
    ("separator", "mark", "end"),
    [(",", ".", "\n"), (";", ",", "\r\n"), ("\t", ".", "\r"), (" ", ".", "\n"), (", ", ".", "\n")],
)
def test_every_spelling_gives_the_same_rows(read, names, separator, mark, end):
    document = read(end.join(lines(names)).replace(",", separator).replace(".", mark))
    assert np.array_equal(document.values, VALUES) and np.array_equal(document.labels, CLASSES)
    assert document.class_names == names


@pytest.mark.parametrize("odd", ["# a,b,c", "x,y,class", ",,", " , ,"])
def test_a_line_that_is_not_data_is_skipped(read, said, odd):
    rows = lines()
    rows.insert(20_000, odd)
    assert np.array_equal(read("\n".join(rows)).values, VALUES)
    assert "Line 20001 is not data" in said("\n".join(rows))


@pytest.mark.parametrize("odd", ["1,2,0,1\n3,4", "1.5,oops,1"])
def test_a_fault_is_refused_with_its_line(read, odd):
    rows = lines()
    rows[20_000] = odd
    with pytest.raises(InputError, match="Line 20001"):
        read("\n".join(rows))


def test_gaps_are_missing_values(read):
    rows = lines()
    rows[20_000:20_003] = ["1,,0", "2,NA,1", "3,?,"]
    document = read("\n".join(rows))
    assert np.argwhere(np.isnan(document.values)).tolist() == [[19_999 + n, 1] for n in range(3)]
    assert np.flatnonzero(document.labels < 0).tolist() == [20_001]


def test_a_footer_and_a_second_table_are_left_out(read):
    below = ["Total,1,2", "", "a,b,c", *lines()[1:]]
    assert np.array_equal(read("\n".join([*lines(), *below])).values, VALUES)
