"""The steps of k nearest neighbours, narrated from answers that are already computed."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np

from knnlab.core.arrays import Floats, Ints
from knnlab.core.control import Control
from knnlab.core.methods.knn.tables import DistanceTables
from knnlab.core.narration.calculation import Part, WorksheetQuestion
from knnlab.core.narration.exhibits import Exhibit, Mark, Segments, Stroke, marked
from knnlab.core.narration.steps import Level, Step, Steps, Sweep
from knnlab.core.neighbours.answers import Answers, Classification, Confusion, require_angles
from knnlab.core.neighbours.classifier import Classifier, too_large_k
from knnlab.core.neighbours.metrics import METRICS
from knnlab.core.neighbours.parameters import KNNParameters
from knnlab.core.predictor import TrainingSet
from knnlab.core.problem import Problem
from knnlab.i18n import Message, joined, listing, msg, plural

DETAILED_QUERIES = 10
_MOST_SEGMENTS = 300
_TIE_RULES = {
    "nearest": msg("If classes tie, take the one whose neighbour ranks first."),
    "first": msg("If classes tie, take the first in alphabetical order."),
    "last": msg("If classes tie, take the last in alphabetical order."),
}


def steps(problem: Problem, options: KNNParameters, control: Control) -> Steps[Classification]:
    require_angles(problem, options)
    classifier = Classifier.of(TrainingSet.of(problem))
    learning = plural(
        "Learning phase: the {count} labelled point is stored. Nothing is computed yet.",
        "Learning phase: the {count} labelled points are stored. Nothing is computed yet.",
        len(classifier),
    )
    yield Step("learn", learning, Level.ITERATION)

    answers = Answers.of(problem, classifier, classifier.capped(options), control)
    for number in range(min(len(answers.queries), DETAILED_QUERIES)):
        control.check()
        yield from _Query(answers, number).use_phase()
    if len(answers.queries) > DETAILED_QUERIES:
        yield from _use_briefly(answers)

    notes, labels = list(answers.notes()), answers.labels
    if options.k > len(classifier):
        notes.insert(0, joined([too_large_k(options.k, len(classifier)), msg("They all vote.")]))
    yield _summary(answers, labels)

    @lru_cache(1)
    def about(row: int) -> Step | None:
        numbers = np.flatnonzero(answers.queries == row)
        return _Query(answers, int(numbers[0])).last_step(labels) if len(numbers) else None

    return Classification(labels=labels, notes=tuple(notes), answers=answers, last_step_about=about)


class _Query:
    """The steps about one query. Its `number` is its position among the queries."""

    def __init__(self, answers: Answers, number: int) -> None:
        self.answers, self.problem, self.number = answers, answers.problem, number
        self.row = int(answers.queries[number])
        self.name, self.why = self.problem.name(self.row), answers.explain(number)
        self.tables = DistanceTables(answers, self.row)

    def use_phase(self) -> Steps[None]:
        name, why, tables, rule = self.name, self.why, self.tables, self.answers.rule
        asking = msg("Use phase: which class should {query} get?", query=name)
        yield self._step("each", asking, tables.filled_to(None))
        yield Sweep(len(self.answers.classifier), self._distance_step, (self._before,))

        training = self.answers.classifier.rows
        drawn = self.problem.points[training[:: -(-len(training) // _MOST_SEGMENTS)]]
        lengths = self.answers.classifier.index.metric(rule.metric).between(why.query, drawn)
        fan, by_hand = Segments(why.query, drawn, Stroke.MEASURE, lengths), tables.question()
        yield self._step("measure", self._about_distances(drawn), fan, tables.filled(), *by_hand)

        ordered = msg(
            "The points are sorted by their distance to {query}. "
            "The nearest is {name}, at {distance}.",
            query=name,
            name=self.problem.name(int(why.rows[0])),
            distance=why.distances[0],
        )
        yield self._step("sort", ordered, fan, tables.ranked(cut=False))

        which, votes, verdict = self._questions() if by_hand else ((), (), ())
        shown = (*why.overlays, why.table, tables.ranked(cut=True))
        nearest = joined([why.about_neighbours(name), *why.about_equal_distances()])
        yield self._step("nearest", nearest, *shown, *which)
        yield self._step("vote", why.about_votes(), why.bars(name, decided=False), *shown, *votes)
        yield self.decision(Level.ITERATION, *verdict)

    def decision(self, level: Level, *asked: Exhibit) -> Step:
        verdict = msg("So {query} gets class “{label}”.", query=self.name, label=self.why.answer)
        return Step(
            "decide",
            joined([self.why.about_winner(), verdict]),
            level,
            min(self.number, DETAILED_QUERIES) + 1,
            self.answers.labels_after(self.number + 1),
            exhibits=(*self.reasons, marked(self.row), *asked),
            decides=self.row,
        )

    def last_step(self, labels: Ints) -> Step:
        """The end of the run, as it is told while this query is selected."""
        reasons = self.why.about_deciding_ties() or [self.why.about_winner()]
        told = joined([self.answers.about_query(self.number), *reasons])
        return Step("done", told, Level.ITERATION, self.number + 1, labels, exhibits=self.reasons)

    @property
    def reasons(self) -> tuple[Exhibit, ...]:
        bars = self.why.bars(self.name, decided=True)
        return (*self.why.overlays, self.why.table, bars, self.tables.ranked(cut=True))

    @cached_property
    def _before(self) -> Ints:
        return self.answers.labels_after(self.number)

    def _step(self, line: str, told: Message, *shown: Exhibit, level: Level = Level.PHASE) -> Step:
        exhibits = (*shown, marked(self.row))
        return Step(line, told, level, self.number + 1, self._before, exhibits=exhibits)

    def _distance_step(self, place: int) -> Step:
        problem, tables, other = self.problem, self.tables, int(self.answers.classifier.rows[place])
        message = msg(
            "The distance from {query} to {name}, of class “{label}”, is {distance}.",
            query=self.name,
            name=problem.name(other),
            label=problem.class_names[problem.classes[other]],
            distance=tables.working(place),
        )
        length = np.array([tables.distance(place)])
        segment = Segments(self.why.query, problem.points[[other]], Stroke.MEASURE, length)
        shown = segment, marked(other, Mark.RELATED), tables.filled_to(place)
        return self._step("measure", joined([message, *tables.caveats]), *shown, level=Level.POINT)

    def _about_distances(self, drawn: Floats) -> Message:
        training, tables = self.answers.classifier.rows, self.tables
        message = plural(
            "The {metric} from {query} to the {count} training point is measured.",
            "The {metric} from {query} to each of the {count} training points is measured.",
            len(training),
            metric=METRICS[self.answers.rule.metric].phrase,
            query=self.name,
        )
        first = self.problem.name(int(training[0]))
        example = msg("For {name}: {formula}.", name=first, formula=tables.working(0))
        thinned = [] if len(drawn) == len(training) else [msg("Only some of them are drawn.")]
        # With caveats, the example would be too long to read at a glance.
        return joined([message, *([] if tables.caveats else [example]), *thinned])

    def _questions(self) -> Iterator[tuple[WorksheetQuestion]]:
        """What a worksheet asks about the neighbours, then their votes, then the class."""
        name, why, rule = self.name, self.why, self.answers.rule
        names = listing(map(self.problem.name, why.rows.tolist()), limit=len(why.rows))
        answer = joined([msg("Nearest first: {names}.", names=names), *why.about_equal_distances()])
        ask = msg("With k = {k}, which points are the neighbours of {query}?", k=rule.k, query=name)
        yield (WorksheetQuestion(Part.NEIGHBOURS, ask, answer=answer),)
        ask = msg("Count their votes for each class.")
        if rule.weighs_distances:
            ask = msg(
                "Each neighbour’s vote is 1 divided by its distance. Add up each class’s votes."
            )
        yield (WorksheetQuestion(Part.VOTES, ask),)
        tie_rule = [_TIE_RULES[rule.ties]] if why.about_tied_vote() else []
        ask = joined([msg("Which class does {query} get?", query=name), *tie_rule])
        yield (WorksheetQuestion(Part.CLASS, ask),)


def _use_briefly(answers: Answers) -> Steps[None]:
    """The remaining queries, in one point step each."""
    remaining = len(answers.queries) - DETAILED_QUERIES
    yield Sweep(remaining, lambda at: _Query(answers, DETAILED_QUERIES + at).decision(Level.POINT))
    message = plural(
        "Only the first {first} queries are shown phase by phase. The last one is classified "
        "in the same way: the step size “Point” shows it.",
        "Only the first {first} queries are shown phase by phase. The other {count} are classified "
        "in the same way: the step size “Point” shows each one.",
        remaining,
        first=DETAILED_QUERIES,
    )
    labels = answers.labels_after(len(answers.queries))
    yield Step("each", message, Level.ITERATION, DETAILED_QUERIES + 1, labels)


def _summary(answers: Answers, labels: Ints) -> Step:
    count = len(answers.queries)
    sentences = [answers.about_queries(), *answers.about_tie_rule()] if count else []
    exhibits: tuple[Exhibit, ...] = ()
    if len(answers.tested):
        sentences.append(answers.about_test())
        confusion = Confusion(answers.problem, answers.tested, answers.tested_labels)
        exhibits = (*confusion.marks, *confusion.matrix(answers.rule.k))
    elif 0 < count <= DETAILED_QUERIES:
        # The newest query's reasons stay on show, so that they follow it when it is dragged.
        exhibits = _Query(answers, count - 1).reasons
    if not count:
        sentences.append(msg("There is no point to classify: place one with the Query tool (Q)."))
    return Step("done", joined(sentences), Level.ITERATION, labels=labels, exhibits=exhibits)
