"""The document: everything that undo restores."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knnlab.core.algorithm import Algorithm, LinkUse, Task
from knnlab.core.arrays import Floats, Ints, Texts
from knnlab.core.asking.spot_check import SpotCheck
from knnlab.core.links import Links
from knnlab.core.methods import KEYS, find
from knnlab.core.options import Parameters, Value
from knnlab.core.problem import point_name
from knnlab.document.sharing import Thinnable, filled, thinned_document
from knnlab.document.sources import Columns, Source
from knnlab.i18n import language, msg

MISSING_RULES = {
    "omit": msg("Leave the row out"),
    "mean": msg("Fill in the column’s mean"),
    "median": msg("Fill in the column’s median"),
}
# The settings that can follow the data: see `defaults.py`. "algorithm" is the clustering method.
AUTOMATIC = frozenset({"algorithm", "missing", "restarts", "scale"})


@dataclass(frozen=True)
class PointClass:
    """A class of points. Its position gives its shape, and its colour unless one is chosen."""

    name: str
    colour: str | None = None  # "#rrggbb"


@dataclass(frozen=True, eq=False)
class Column:
    """A column of the user's table that no algorithm reads, kept to be shown and written back."""

    name: str
    cells: NDArray[Any]  # str objects, or floats with NaN for a blank


@dataclass(frozen=True)
class Settings:
    """The method, its options, and how the values are made ready for it."""

    algorithm: str = "knn"
    # Only the options that the user has set, by task.
    options: Mapping[Task, Mapping[str, Value]] = field(default_factory=dict)
    scale: str = "none"
    missing: str = "omit"
    seed: int = 0
    group: str | None = None  # one of `other_columns`: rows with one value stay in one fold
    # Which of `AUTOMATIC` the user has left to knnlab. The fields above hold what they came to.
    automatic: frozenset[str] = frozenset()

    @property
    def task(self) -> Task:
        return KEYS[self.algorithm]

    @property
    def method(self) -> Algorithm:
        return find(self.algorithm)

    @property
    def parameters(self) -> Parameters:
        return self.method.parameters.from_settings(self.options.get(self.task, {}))

    @property
    def is_method_automatic(self) -> bool:
        """Whether the task is to cluster, by whichever method suits k and the links."""
        return self.task is Task.CLUSTER and "algorithm" in self.automatic

    @property
    def refuses_impossible_links(self) -> bool:
        """Whether impossible links stop the run: for a soft method, unless the user picked it."""
        use = self.method.links
        return use is LinkUse.HARD or (use is LinkUse.SOFT and "algorithm" in self.automatic)


@dataclass(frozen=True)
class Notes:
    """A lab's title and plain text, in one language. They introduce its cards, if it has any."""

    title: str = ""
    text: str = ""


@dataclass(frozen=True)
class CardText:
    """A card's plain text, in one language."""

    task: str = ""
    choices: tuple[str, ...] = ()  # what the pupil may predict
    answer: str = ""  # with its reason


@dataclass(frozen=True, eq=False)
class Setup:
    """The lab as a card wants it, without notes or lesson.

    In a lesson, it keeps only the rows that another set-up lacks. `document` puts them together
    again each time, unless something still holds the last result.
    """

    document: Thinnable["Document"] = Thinnable()  # noqa: RUF009 (a descriptor)
    view: Mapping[str, Any] = field(default_factory=dict)  # the fields of a `View`
    # The window's own names for the tab and the study on show. Blank for those that it opens with.
    tab: str = ""
    study: str = ""
    selected: tuple[int, ...] = ()  # rows

    def share_with(self, base: "Document | None") -> "Document":
        """Let go of the rows that `base` has. Returns the base that suits the next set-up."""
        if "base" not in vars(self):
            document = self.document
            base = document if base is None else base
            vars(self)["document"] = outline = thinned_document(document, base)
            is_other_data = outline.values is document.values and document.values is not base.values
            vars(self)["base"] = document if is_other_data else base
        found: Document = vars(self)["base"]
        return found

    def outline(self) -> "Document":
        """`document`, only to be compared: what nothing else holds is not made, and so differs."""
        found: Document = filled(vars(self)["document"], make=False)
        return found


@dataclass(frozen=True, eq=False)
class Card:
    """One step of a lesson: a task, what the pupil may predict, and the answer."""

    texts: Mapping[str, CardText] = field(default_factory=dict)  # by language code
    right: int | None = None  # a position among the choices; None if any will do
    setup: Setup | None = None  # for the task; None leaves the lab as it is
    outcome: Setup | None = None  # for the answer

    @property
    def text(self) -> CardText:
        """Its text in the current language, or else in any."""
        return self.texts.get(language()) or next(iter(self.texts.values()), CardText())

    @property
    def asks(self) -> bool:
        return bool(self.text.choices or self.text.answer or self.outcome)

    @property
    def is_action(self) -> bool:
        """Whether the pupil does something in the lab, instead of picking a prediction."""
        return self.asks and not self.text.choices


@dataclass(frozen=True, eq=False)
class Lesson:
    """Cards, and the reader's place among them, so that undo restores both it and the lab."""

    cards: tuple[Card, ...] = ()
    sequel: str | None = None  # the name of the shipped lesson that comes next
    page: int = 0  # 0 for the notes, then the cards from 1
    revealed: bool = False
    guess: int | None = None
    # Not saved.
    set_aside: bool = False  # the last set-up took the place of the reader's own work

    def __post_init__(self) -> None:
        base = None
        for setup in self.setups:
            base = setup.share_with(base)

    @property
    def setups(self) -> list[Setup]:
        return [each for card in self.cards for each in (card.setup, card.outcome) if each]

    @property
    def card(self) -> Card | None:
        return self.cards[self.page - 1] if self.page else None


@dataclass(frozen=True, eq=False, kw_only=True)
class Document:
    """The rows, their links, the settings and the lesson.

    It is frozen, like its arrays: an edit makes a new document that shares what did not change.
    """

    # The rows.
    values: Floats  # (n, d) features in the user's units; NaN where one is missing
    features: tuple[str, ...]
    labels: Ints  # indexes into `classes`, or NONE
    roles: Ints  # of `Role`
    ids: Ints  # ascending; a point keeps its id, and so its name, when others are deleted
    source: Source = field(default_factory=Columns)  # where the features come from
    classes: tuple[PointClass, ...] = ()
    names: Texts | None = None  # a blank name falls back on the id
    label_column: str | None = None
    name_column: str | None = None
    other_columns: tuple[Column, ...] = ()
    # The cells of a feature, the label or the names as they came, where reading them lost some.
    spellings: tuple[Column, ...] = ()
    column_order: tuple[str, ...] = ()  # of the table that it came from, to write it back so
    # By feature, the names of its categories. Its values are then positions among them.
    categories: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    text_column: str | None = None  # one of `other_columns`: the text that each row is
    pictures: NDArray[np.object_] | None = None  # the bytes of each row's thumbnail, or b""

    # What the user has said of them.
    links: Links = field(default_factory=Links.of)
    # By the id of a point, the user's name for whichever cluster holds it.
    cluster_names: Mapping[int, str] = field(default_factory=dict)
    skipped: tuple[tuple[int, int], ...] = ()  # the ids of the pairs that the user would not judge
    spot_check: SpotCheck | None = None  # the latest, of a sorting by pages

    # How they are worked on.
    start: Floats | None = None  # (m, d) starting centres, in the user's units
    settings: Settings = field(default_factory=Settings)

    # What is written about the lab.
    notes: Mapping[str, Notes] = field(default_factory=dict)  # by language code
    lesson: Lesson = Lesson()
    credit: str = ""  # who made the data
    file_marks: frozenset[str] = frozenset()  # digests of the files read, which no output replaces

    def __len__(self) -> int:
        return len(self.values)

    def name(self, row: int) -> str:
        given = "" if self.names is None else str(self.names[row])
        return given or point_name(int(self.ids[row]))

    @property
    def label_title(self) -> str:
        """The title of the classes' column, which those made by hand did not come with."""
        return self.label_column or self.unused_title("class")

    @property
    def name_title(self) -> str:
        return self.name_column or self.unused_title("name")

    def unused_title(self, title: str) -> str:
        """This title, numbered if a column has it: categories and spellings go by title."""
        features = self.features if self.source.in_table else ()
        others = (column.name for column in self.other_columns)
        return unused_name(title, {*features, *others, self.label_column, self.name_column})

    @property
    def texts(self) -> Texts:
        """The cells of its `text_column`, which it must have."""
        return next(c.cells for c in self.other_columns if c.name == self.text_column)

    @property
    def is_drawn(self) -> bool:
        """Whether these are plain points of the plane, and not someone's table."""
        return self.features == ("x", "y") and not self.settings.automatic

    @property
    def has_pictures(self) -> bool:
        """Whether its rows can be shown as pictures: thumbnails, or else their own features."""
        return self.pictures is not None or self.source.grid is not None

    @property
    def shows_content(self) -> bool:
        """Whether its rows are pictures or texts, which can be judged without their columns."""
        return self.has_pictures or self.text_column is not None

    @property
    def class_names(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.classes)

    @property
    def readable_notes(self) -> Notes | None:
        """The notes in the current language, or else in any."""
        return self.notes.get(language()) or next(iter(self.notes.values()), None)


def unused_name(name: str, taken: Container[str | None]) -> str:
    copies = (name if copy == 1 else f"{name} ({copy})" for copy in count(1))
    return next(each for each in copies if each not in taken)


def new_document(values: Floats | None = None, **fields: Any) -> Document:
    """A document of unlabelled data rows, in two columns x and y unless `fields` say otherwise."""
    values = np.empty((0, 2)) if values is None else np.asarray(values, dtype=float)
    rows, width = values.shape
    defaults: dict[str, Any] = {
        "features": ("x", "y") if width == 2 else tuple(f"x{i + 1}" for i in range(width)),
        "labels": np.full(rows, -1, dtype=np.int32),
        "roles": np.zeros(rows, dtype=np.int8),
        "ids": np.arange(rows),
    }
    return Document(values=values, **(defaults | fields))
