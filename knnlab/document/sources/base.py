"""What every source of features answers, so that no other code need ask which one it is.

The two sources that are only given numbers, `Columns` and `Vectors`, are here too.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray

from knnlab.core.arrays import Floats, Ints, Texts
from knnlab.core.control import Control
from knnlab.i18n import Message, Text, msg

if TYPE_CHECKING:
    from PIL.Image import Image

Contents = NDArray[np.object_]  # for each row, its text or the bytes of its thumbnail


class FreshThumbnail(bytes):
    """A thumbnail that was made since knnlab started, so that its file can be read again."""

    original: Callable[[], "Image"]


class Content(Enum):
    """What a row can be, other than cells of a table."""

    TEXT = auto()
    PICTURE = auto()


class QueryForm(Enum):
    """How the user gives one query."""

    VALUES = auto()  # typed, one for each feature
    SENTENCE = auto()
    DRAWING = auto()  # on a pad with the shape of `Source.grid`
    FILE = auto()  # only by dropping or importing it


@dataclass(frozen=True)
class PictureShape:
    """The layout of a picture's pixels: row by row from the top, channels side by side."""

    width: int
    height: int
    channels: int = 1  # 3 for red, green and blue

    def borders(self, values: Floats) -> Floats:
        """(n, any, channels) The outermost pixels of each row's picture."""
        outer = np.ones((self.height, self.width), dtype=bool)
        outer[1:-1, 1:-1] = False
        return values.reshape(len(values), self.height, self.width, self.channels)[:, outer]


class Rows(Protocol):
    """What a source may read of its document."""

    @property
    def features(self) -> tuple[str, ...]: ...
    @property
    def values(self) -> Floats: ...
    @property
    def roles(self) -> Ints: ...
    @property
    def text_column(self) -> str | None: ...
    @property
    def texts(self) -> Texts: ...
    @property
    def pictures(self) -> Contents | None: ...


@dataclass(frozen=True)
class Source:
    """Where a document's features come from, and how a new row or a query gets the same ones.

    A subclass is a frozen dataclass. Its fields are what it has learnt from the rows, as plain
    values that JSON can hold: a lab file stores them beside its `key`.
    """

    key: ClassVar[str]  # as in `SOURCES`
    # What it makes a row's features from. None if they can only be given as numbers.
    reads: ClassVar[Content | None] = None
    query_form: ClassVar[QueryForm] = QueryForm.VALUES
    query_tip: ClassVar[Message] = msg(
        "One value for each feature, separated by spaces or semicolons."
    )
    # Whether one feature means something alone. Only then are the features scaled unasked,
    # searched for wild cells, read out in tips and taken for the first axes.
    is_readable: ClassVar[bool] = False
    # Whether the features are columns of the user's table, to be listed, edited and exported.
    in_table: ClassVar[bool] = False
    # If not, a lab file leaves the values out, and `encode` makes them again.
    stores_values: ClassVar[bool] = True

    @property
    def family(self) -> str:
        """Its name for users, as `inspect` gives it."""
        return self.key

    @property
    def is_prepared(self) -> bool:
        """Whether `encode_sentence` is quick. If not, the window has a worker call `prepare`."""
        return True

    def prepare(self, control: Control) -> None:
        """Load whatever `encode` needs."""

    @property
    def grid(self) -> PictureShape | None:
        """How one value for each feature is laid out as a picture, if it can be."""
        return None

    def fits(self, width: int) -> bool:
        """Whether it can be the source of so many features. A lab file may say anything."""
        return True

    @classmethod
    def fit(cls, rows: Rows, most: int, control: Control) -> "Features":
        """Learn from the content that it `reads`, and give the rows at most `most` features."""
        raise NotImplementedError

    def encode(
        self, rows: Rows, contents: Contents, control: Control
    ) -> tuple[Floats, list[Message]]:
        """The values that new texts or pictures would have among `rows`, and any cautions."""
        raise NotImplementedError

    def encode_sentence(self, rows: Rows, sentence: str) -> Floats:
        """(d,) The values of a typed query. Raises if it cannot be compared with the rows."""
        values: Floats = self.encode(rows, np.array([sentence], dtype=object), Control())[0][0]
        return values

    def refit(self, rows: Rows, most: int) -> "Features | None":
        """New features, if it learns from the texts of the data rows: an edit has changed them."""
        return None

    def complete(self, rows: Rows) -> "Features | None":
        """Mended features, if rows that were just encoded need it. Any new ones come last."""
        return None

    def traits(self, features: Sequence[str], mean: Floats, rest: Floats) -> tuple[Text, ...]:
        """What sets a cluster's mean apart from that of the rest, unless it `is_readable`."""
        return ()

    def telltale_features(self, rows: Rows) -> Sequence[int]:
        """The positions of the features whose names would give away rows that were deleted."""
        return ()


@dataclass(frozen=True, eq=False)
class Features:
    """What a source makes of a document's rows."""

    source: Source
    names: tuple[str, ...]
    values: Floats  # (n, d)
    choices: Sequence[Message] = ()  # what was decided for the user
    cautions: Sequence[Message] = ()


@dataclass(frozen=True)
class Columns(Source):
    """Named measurements and categories, each in its own unit. Drawn points have x and y."""

    key = "columns"
    is_readable = True
    in_table = True


@dataclass(frozen=True)
class Vectors(Source):
    """Numbers that were made elsewhere, one row each. A query is a file of more of them."""

    key = "vectors"
    query_form = QueryForm.FILE
