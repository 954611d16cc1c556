"""The loop of the pages: a sheet for each state of the document, and the moves made on it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from knnlab.analysis.sorting import Sorting, doubtful_placings, next_page
from knnlab.core.asking.pages import PAGE_SIZE, Page
from knnlab.core.control import Control
from knnlab.core.errors import InputError
from knnlab.document import placing
from knnlab.document.model import Document
from knnlab.i18n import Text, msg, plural
from knnlab.ui.state.session import Session

_PAGE_JOB, _DOUBT_JOB = "page", "doubtful placings"
_MOST_IN_FIXED_ORDER = 20
Moves = Mapping[int, str]  # by row, the name that the user has given it, not yet accepted


@dataclass(frozen=True)
class Sheet:
    """Some rows under a question."""

    heading: Text
    # For each row, the cluster that it is in unless the user moves it. None if it is to be named.
    names: Mapping[int, str | None] = field(default_factory=dict)
    captions: Mapping[int, Text] = field(default_factory=dict)
    places_all: bool = True  # if not, only the rows that are moved get placed


def page_sheet(page: Page | None) -> Sheet:
    if page is None:
        return Sheet(msg("Every row is placed."))
    heading = (
        msg("What are these? Give each the name of its cluster.")
        if page.name is None
        else msg("Are these all “{name}”? Move those that are not.", name=page.name)
    )
    return Sheet(heading, dict.fromkeys(page.rows, page.name))


def check_sheet(sorting: Sorting) -> Sheet:
    """The next rows of the spot check, with those of one cluster side by side."""
    rows = sorted(sorting.unchecked, key=lambda row: int(sorting.clusters[row]))
    names = {row: sorting.name_of(row) for row in rows[:PAGE_SIZE]}
    heading = plural(
        "Spot check: {count} row drawn at random is left. Move it if it is in the wrong cluster.",
        "Spot check: {count} rows drawn at random are left. Move those in the wrong cluster.",
        len(rows),
    )
    return Sheet(heading, names, {row: name or "" for row, name in names.items()})


def doubtful_sheet(sorting: Sorting, doubtful: Sequence[tuple[int, str]]) -> Sheet:
    names = {row: sorting.name_of(row) for row, _ in doubtful[:PAGE_SIZE]}
    captions = {
        row: msg("{name}, or {other}?", name=names[row], other=like)
        for row, like in doubtful[:PAGE_SIZE]
    }
    heading = msg("You put each in the first cluster, but it looks like the second. Move any slip.")
    return Sheet(heading, names, captions)


def cluster_sheet(sorting: Sorting, name: str, start: int) -> Sheet:
    """The rows of a cluster from the position `start`."""
    members = sorting.members(name)
    rows = members[start : start + PAGE_SIZE].tolist()
    heading = msg(
        "“{name}”: {first} to {last} of {total}",
        name=name,
        first=start + 1,
        last=start + len(rows),
        total=len(members),
    )
    captions = {row: msg("placed") if sorting.placed[row] else msg("guessed") for row in rows}
    return Sheet(heading, dict.fromkeys(rows, name), captions, places_all=False)


def standing(sorting: Sorting) -> Text:
    """How far the sorting has come. Only the spot check may say how good it is."""
    count, total = int(sorting.placed.sum()), int(sorting.sortable.sum())
    placed = msg("{count} of {total} placed", count=count, total=total)
    if (estimate := sorting.estimate) is None:
        return msg("{placed} · not checked yet", placed=placed) if sorting.names else placed
    # Rounding must not narrow the interval.
    low, high = math.floor(100 * estimate.low + 1e-9), math.ceil(100 * estimate.high - 1e-9)
    facts = {"placed": placed, "low": low, "high": high, "size": estimate.size}
    if estimate.is_stale:
        return msg("{placed} · {low} to {high}% were right, but much has changed since", **facts)
    return msg("{placed} · {low} to {high}% right, by a check of {size}", **facts)


@dataclass(frozen=True)
class DeskState:
    browsed: str | None = None  # the cluster on show in place of the pages
    start: int = 0  # among its rows
    reviewing: bool = False  # the doubtful placings are on show
    confirmed: frozenset[tuple[int, str | None]] = frozenset()  # ids, and names that stay
    # Kept for each document, so that undo brings a page back with the moves made on it.
    moves: WeakKeyDictionary[Document, Moves] = field(
        default_factory=WeakKeyDictionary, compare=False
    )


def _sorted(document: Document, control: Control) -> tuple[Sorting, Page | None]:
    sorting = Sorting.of(document, control)
    return sorting, None if sorting.unchecked else next_page(document, control)


class Desk(QObject):
    """Seeks the page of each document on a worker, and makes one edit of it when it is accepted."""

    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.sorting: Sorting | None = None  # it may be of an earlier document: see `is_ready`
        self.failure: Text | None = None
        self._page: Page | None = None
        self._doubtful: list[tuple[int, str]] = []
        self._earlier_moves: list[Moves] = []
        session.watch(self._begin, "lab_number")
        session.watch(self.seek, "document", "is_sorting")

    @property
    def state(self) -> DeskState:
        return self._session.panel_state(DeskState)

    @property
    def is_ready(self) -> bool:
        """Whether the sheet is about the document as it is now."""
        return self.sorting is not None and self.sorting.document is self._session.document

    def _begin(self) -> None:
        self.sorting, self._doubtful = None, []
        self.seek()

    def seek(self) -> None:
        session = self._session
        self.failure, self._earlier_moves = None, []
        session.jobs.drop(_PAGE_JOB)
        session.jobs.drop(_DOUBT_JOB)
        if session.display.is_sorting:
            session.jobs.submit(
                _PAGE_JOB,
                partial(_sorted, session.document),
                self._found,
                failed=self._failed,
                cancelled=self._failed,
                title=msg("Choosing a page"),
            )
            self.changed.emit()

    def _found(self, found: tuple[Sorting, Page | None]) -> None:
        (self.sorting, self._page), self._doubtful = found, []
        self._remember(reviewing=False)
        work = partial(doubtful_placings, self.sorting.document)
        self._session.jobs.submit(_DOUBT_JOB, work, self._found_doubtful)

    def _found_doubtful(self, doubtful: list[tuple[int, str]]) -> None:
        self._doubtful = doubtful
        self.changed.emit()

    def _failed(self, error: InputError | None = None) -> None:
        self.sorting, self._doubtful = None, []
        self.failure = error.message if error else msg("Cancelled.")
        self.changed.emit()

    # What is on show

    @property
    def browsed(self) -> str | None:
        name = self.state.browsed
        return name if self.sorting is not None and name in self.sorting.names else None

    @property
    def doubtful(self) -> list[tuple[int, str]]:
        confirmed = self.state.confirmed
        return [each for each in self._doubtful if self._placing(each[0]) not in confirmed]

    @property
    def is_reviewing(self) -> bool:
        return self.state.reviewing and bool(self.doubtful)

    def _placing(self, row: int) -> tuple[int, str | None]:
        assert self.sorting is not None
        return int(self.sorting.document.ids[row]), self.sorting.name_of(row)

    @property
    def sheet(self) -> Sheet:
        if (sorting := self.sorting) is None:
            return Sheet(self.failure or msg("Looking for the most useful page…"))
        if (name := self.browsed) is not None:
            return cluster_sheet(sorting, name, self.start_after(0))
        if self.is_reviewing:
            return doubtful_sheet(sorting, self.doubtful)
        return check_sheet(sorting) if sorting.unchecked else page_sheet(self._page)

    def start_after(self, turns: int) -> int:
        """Where the browsed cluster would start, so many pages on."""
        assert self.sorting is not None and self.browsed is not None
        last = int(self.sorting.sizes[self.sorting.names.index(self.browsed)]) - 1
        return max(0, min(self.state.start // PAGE_SIZE + turns, last // PAGE_SIZE)) * PAGE_SIZE

    def show(self, browsed: str | None = None, start: int = 0, *, reviewing: bool = False) -> None:
        """Show a cluster, the doubtful placings, or else the pages."""
        self._remember(browsed=browsed, start=start, reviewing=reviewing)

    def turn(self, pages: int) -> None:
        if self.browsed is not None:
            self.show(self.browsed, self.start_after(pages))

    def _remember(self, **changes: object) -> None:
        self._session.remember(DeskState, **changes)
        self.changed.emit()

    # Moves, which wait for their page to be accepted

    @property
    def moves(self) -> Moves:
        return {} if self.sorting is None else self.state.moves.get(self.sorting.document, {})

    @property
    def sizes(self) -> dict[str, int | None]:
        """The size of each cluster by name, then None for each that a move would found."""
        if self.sorting is None:
            return {}
        founded = dict(zip(self.sorting.names, self.sorting.sizes.tolist(), strict=True))
        return {**founded, **{name: None for name in self.moves.values() if name not in founded}}

    def offered(self, picked: Sequence[int]) -> dict[str, int | None]:
        """The `sizes` to list. If they are many, the likeliest for a picked row come first."""
        sizes = self.sizes
        if self.sorting is None or not picked or len(sizes) <= _MOST_IN_FIXED_ORDER:
            return sizes
        own = self.sheet.names.get(picked[0])
        return {name: None for name in self.sorting.likeliest(picked[0]) if name != own} | sizes

    def move(self, rows: Iterable[int], name: str | None) -> None:
        """Give rows of the sheet a name, or take their move back."""
        if self.is_ready:
            own, moves = self.sheet.names, {**self.moves, **dict.fromkeys(rows, name)}
            self._earlier_moves.append(self.moves)
            self._hold({row: to for row, to in moves.items() if to and to != own.get(row)})

    @property
    def can_take_back(self) -> bool:
        return bool(self._earlier_moves)

    def take_back(self) -> None:
        if self._earlier_moves:
            self._hold(self._earlier_moves.pop())

    def _hold(self, moves: Moves) -> None:
        (held := self.state.moves)[self._session.document] = moves
        self._remember(moves=held)

    # Edits

    @property
    def accepted(self) -> Moves:
        """What accepting the sheet would place."""
        sheet, sorting = self.sheet, self.sorting
        if sheet.places_all or sorting is None:
            names = {row: self.moves.get(row, name) for row, name in sheet.names.items()}
            return {row: name for row, name in names.items() if name}
        return {row: to for row, to in self.moves.items() if sorting.name_of(row) == self.browsed}

    def accept(self) -> None:
        if not self.is_ready:
            return
        accepted, document = self.accepted, self._session.document
        if self.browsed is None and self.is_reviewing:
            kept = {(int(document.ids[row]), name) for row, name in accepted.items()}
            self._remember(confirmed=self.state.confirmed | kept)
        title = msg("Accept a page") if self.browsed is None else msg("Move to another cluster")
        if accepted:
            # New clusters are founded in the order in which the list has shown them.
            order = list(self.sizes)
            rows = sorted(accepted, key=lambda row: order.index(accepted[row]))
            after = placing.place(document, rows, [accepted[row] for row in rows])
            self._edit(title, after, {r: to for r, to in self.moves.items() if r not in accepted})
        self.show()

    def start_check(self) -> None:
        if self.is_ready and self.sorting is not None:
            self._edit(msg("Start a spot check"), self.sorting.with_spot_check(), self.moves)
            self.show()

    def rename(self, old: str, new: str) -> None:
        """Rename a cluster, or join it to the one that has the new name."""
        if not self.is_ready or self.sorting is None or old == new:
            return
        names, is_browsed = self.sorting.names, self.browsed == old
        moves = {row: new if name == old else name for row, name in self.moves.items()}
        if old not in names:
            self._hold(moves)
            return
        title = msg("Join two clusters") if new in names else msg("Name a cluster")
        self._edit(title, placing.rename(self._session.document, old, new), moves)
        if new in names:
            self._session.say(msg("“{old}” has joined “{new}”.", old=old, new=new))
        if is_browsed:
            self.show(new)

    def _edit(self, title: Text, document: Document, moves: Moves) -> None:
        self._session.edit(title, document)
        self._hold(moves)
