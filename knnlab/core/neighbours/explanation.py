"""How one query gets its class, in sentences and exhibits, for the steps and the Neighbours tab."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from knnlab.core.arrays import TIE_TOLERANCE, Floats, Ints
from knnlab.core.control import Control
from knnlab.core.narration.exhibits import Ball, Bars, Mark, Marks, Overlay, Segments, Stroke, Table
from knnlab.core.neighbours.classifier import Classifier
from knnlab.core.neighbours.parameters import KNNParameters
from knnlab.core.neighbours.scan import distances_to_all
from knnlab.core.neighbours.search import Neighbours
from knnlab.core.neighbours.votes import Ballot, vote_strengths
from knnlab.i18n import Message, Text, joined, listing, msg, plural

# More neighbours than this are counted in the vote, but neither listed nor drawn.
MOST_SHOWN = 200


class Explanation:
    """One query's neighbours and their vote, ready to be told and drawn."""

    def __init__(
        self, classifier: Classifier, query: Floats, rule: KNNParameters, name: Callable[[int], str]
    ) -> None:
        neighbours = classifier.neighbours(query[None], rule)
        vote = classifier.vote(neighbours, rule)
        stored = neighbours.rows[0]
        self.query = query
        self.rows: Ints = classifier.rows[stored]
        self.distances: Floats = neighbours.distances[0]
        self.winner = int(vote.winners[0])
        self.tie = distance_tie(classifier, query, neighbours, rule)
        self._rule = rule
        self._name = name
        self._has_categories = bool(classifier.index.categorical)
        self._class_names = classifier.class_names
        self._points = classifier.index.points[stored[:MOST_SHOWN]]
        self._classes = classifier.labels[stored]
        self._strengths = vote_strengths(neighbours.distances, rule.weights)[0]
        self._totals = vote.totals[0]
        self._leaders = np.flatnonzero(self._totals == self._totals[self.winner])

    @property
    def answer(self) -> str:
        return self._class_names[self.winner]

    @property
    def overlays(self) -> tuple[Overlay, ...]:
        shown = len(self._points)
        ball = Ball(self.query, float(self.distances[-1]), self._rule.metric)
        overlays: tuple[Overlay, ...] = (
            *(() if self._has_categories else (ball,)),
            Segments(self.query, self._points, Stroke.CHOSEN, self.distances[:shown]),
            Marks(self.rows[:shown], Mark.RELATED),
        )
        if self.tie is None:
            return overlays
        return (*overlays, Marks(self.tie.rows[:MOST_SHOWN], Mark.PROBLEM, msg("Equally far")))

    @property
    def table(self) -> Table:
        rows = tuple(map(int, self.rows[:MOST_SHOWN]))
        cells = tuple(
            (self._name(row), self._class_names[label], float(distance), float(strength))
            for row, label, distance, strength in zip(
                rows, map(int, self._classes), self.distances, self._strengths, strict=False
            )
        )
        title = plural("The nearest neighbour", "The nearest neighbours", self._rule.k)
        if len(rows) < self._rule.k:
            title = msg("The first {shown} of {k} neighbours", shown=len(rows), k=self._rule.k)
        headers = msg("Point"), msg("Class"), msg("Distance"), msg("Vote")
        return Table(title, headers, cells, rows)

    def bars(self, subject: Text, *, decided: bool) -> Bars:
        """The bar chart of the votes. With many classes, only those that have any."""
        few = len(self._totals) <= 6
        classes = np.arange(len(self._totals)) if few else np.flatnonzero(self._totals)
        names = tuple(self._class_names[int(each)] for each in classes)
        lit = (int(np.searchsorted(classes, self.winner)),) if decided else ()
        title = msg("Votes for {query}", query=subject)
        return Bars(title, names, self._totals[classes], classes, lit, (msg("Class"), msg("Votes")))

    def about_neighbours(self, subject: Text) -> Message:
        return plural(
            "With k = {count}, the neighbour of {query} is {names}, at distance {radius}.",
            "The {count} nearest neighbours of {query} are {names}, within distance {radius}.",
            self._rule.k,
            query=subject,
            names=self._names(self.rows, limit=5 if self.tie is None else 2),
            radius=self.distances[-1],
        )

    def about_votes(self) -> Message:
        voted = np.flatnonzero(self._totals)
        ranked = voted[np.argsort(-self._totals[voted], kind="stable")]
        scores = [
            msg("{votes} for “{label}”", votes=self._totals[each], label=self._class_names[each])
            for each in ranked[:4]
        ]
        tally = listing(scores, len(ranked))
        if self._rule.weights == "uniform":
            return msg("Each neighbour votes for its class: {tally}.", tally=tally)
        if self.distances[0] == 0:
            return msg("The neighbours at distance 0 take the whole vote: {tally}.", tally=tally)
        return msg("Each neighbour’s vote is 1 divided by its distance: {tally}.", tally=tally)

    def about_winner(self) -> Message:
        return self.about_tied_vote() or msg(
            "“{label}” has the most votes, {votes} out of {total}.",
            label=self.answer,
            votes=self._totals[self.winner],
            total=self._totals.sum(),
        )

    def about_tied_vote(self) -> Message | None:
        if len(self._leaders) < 2:
            return None
        tied = msg("The vote is tied between {classes}.", classes=self._quoted(self._leaders))
        return joined([tied, self._tiebreak()])

    def _tiebreak(self) -> Message:
        if self._rule.ties == "last":
            return msg("“{label}” wins as the last by name.", label=self.answer)
        if self._rule.ties == "first":
            return msg("“{label}” wins as the first by name.", label=self.answer)
        first = np.argmax(self._classes == self.winner)
        rival = np.argmax(np.isin(self._classes, self._leaders) & (self._classes != self.winner))
        values = {"label": self.answer, "name": self._name(int(self.rows[first]))}
        if self.distances[first] < self.distances[rival]:
            return msg(
                "“{label}” wins, because its neighbour {name} is the nearest in these classes.",
                **values,
            )
        return msg("They are equally near, so “{label}” wins by its earlier row, {name}.", **values)

    def about_equal_distances(self) -> list[Message]:
        if self.tie is None:
            return []
        sentences = [
            plural(
                "{names} are equally far and tie for {count} place.",
                "{names} are equally far and tie for {count} places.",
                self.tie.places,
                names=self._names(self.tie.rows, limit=4),
            ),
            msg("Earlier rows go first.") if self.tie.exact else msg("Only rounding decides."),
        ]
        if self.tie.other_answers:
            others = self._quoted(np.array(self.tie.other_answers))
            sentences.append(msg("Another choice would give {classes}.", classes=others))
        else:
            sentences.append(msg("Any choice gives the same class."))
        return sentences

    def about_deciding_ties(self) -> list[Message]:
        """The tied vote or, failing that, a tie of distances that could change the answer."""
        if tied := self.about_tied_vote():
            return [tied]
        return self.about_equal_distances() if self.tie and self.tie.other_answers else []

    def about_ties(self) -> list[Message]:
        return [*self.about_equal_distances(), *filter(None, [self.about_tied_vote()])]

    def _names(self, rows: Ints, limit: int) -> Message:
        return listing([self._name(int(row)) for row in rows[:limit]], len(rows))

    def _quoted(self, classes: Ints) -> Message:
        names = [msg("“{label}”", label=self._class_names[each]) for each in classes[:4]]
        return listing(names, len(classes))


@dataclass(frozen=True, eq=False)
class DistanceTie:
    """Equal distances across the k-th place, and the answers that another choice would give."""

    rows: Ints  # the points that are equally far, in the caller's numbering
    places: int  # how many of them are among the k
    exact: bool  # False if only the rounding of the last digits sets them apart
    other_answers: tuple[int, ...]  # the classes that another choice among them would elect


def distance_tie(
    classifier: Classifier, query: Floats, neighbours: Neighbours, rule: KNNParameters
) -> DistanceTie | None:
    """The tie across the k-th place among one query's `neighbours`, if there is one."""
    if not neighbours.equidistant[0]:
        return None
    index, radius = classifier.index, neighbours.distances[0, -1]
    distances = distances_to_all(index.points, query[None], index.metric(rule.metric), Control())[0]
    is_tied = np.maximum(distances, radius) <= np.minimum(distances, radius) * (1 + TIE_TOLERANCE)
    nearer = neighbours.rows[0, ~is_tied[neighbours.rows[0]]]
    ballot = Ballot(classifier.class_names, rule.ties)
    seats = np.append(distances[nearer], np.full(rule.k - len(nearer), radius))
    strengths = vote_strengths(seats[None], rule.weights)[0]
    seated = classifier.labels[nearer]
    standing = np.bincount(classifier.labels[is_tied], minlength=len(ballot.class_names))
    answer = classifier.vote(neighbours, rule).winners[0]
    others = tuple(
        int(rival)
        for rival in np.union1d(seated, np.flatnonzero(standing))
        if rival != answer and _can_win(rival, seated, standing, strengths, ballot)
    )
    exact = bool((distances[is_tied] == radius).all())
    return DistanceTie(classifier.rows[is_tied], rule.k - len(nearer), exact, others)


def _can_win(rival: int, seated: Ints, standing: Ints, strengths: Floats, ballot: Ballot) -> bool:
    """Hold the vote with the last places filled as best suits `rival`.

    Its own points go first; then each place goes to the class that it leaves the weakest.
    `seated` are the classes of the nearer neighbours, and `standing` counts the tied by class.
    """
    places = len(strengths) - len(seated)
    offered = np.minimum(standing, places)
    classes = np.repeat(np.arange(len(offered)), offered)
    taken = np.arange(len(classes)) - np.searchsorted(classes, classes) + 1
    totals = np.bincount(seated, strengths[: len(seated)], len(offered))
    total_after = totals[classes] + taken * strengths[-1]
    precedence = ballot.precedence(seated[None])[0, classes]
    chosen = classes[np.lexsort((-precedence, total_after, classes != rival))[:places]]
    return bool(ballot.hold(np.append(seated, chosen)[None], strengths[None]).winners[0] == rival)
