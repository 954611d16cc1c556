"""k nearest neighbours: the solved exercise.

A point is a list of numbers, such as [4.2, 5.4].
An example is a point and its class: (point, label).
"""

import csv
from math import sqrt
from pathlib import Path


def read_data(path):
    """Return the data of the CSV file beside this one."""
    with open(path, encoding="utf-8-sig", newline="") as file:
        table = list(csv.reader(file))[1:]
    examples, queries = [], []
    for line in table:
        point, label = [float(x) for x in line[1:-1]], line[-1]
        if label:
            examples.append((point, label))
        else:
            queries.append(point)
    return examples, queries


# The columns of a point: 'sepal length (cm)', 'sepal width (cm)', 'petal
# length (cm)', 'petal width (cm)'.
folder = Path(globals().get("__file__", "")).parent
examples, queries = read_data(folder / 'a-data.csv')
k = 3


def distance(a, b):
    """Return the straight-line distance from a to b.

    It must work for any number of columns.
    """
    total = 0.0
    for i in range(len(a)):
        gap = a[i] - b[i]
        total += gap * gap
    return sqrt(total)


assert abs(distance([5.4, 3.9, 1.7, 0.4], [4.3, 3, 1.1, 0.1]) - 1.5716) < 0.0001
assert abs(distance([6.7, 3.1, 5.6, 2.4], [5.4, 3.9, 1.7, 0.4]) - 4.6411) < 0.0001


def nearest(examples, query, k):
    """Return the k nearest classes, nearest first.

    Measure the distance to each example, sort, and keep the first k. Return
    the list of their classes, the nearest first.
    """
    measured = []
    for row, (point, label) in enumerate(examples):
        length = distance(query, point)
        measured.append((length, row, label))
    # If two are equally far, the earlier row wins.
    measured.sort()
    kept = measured[:k]
    return [label for length, row, label in kept]


assert nearest(examples, queries[0], 3) == ['virginica', 'versicolor', 'versicolor']
assert nearest(examples, queries[1], 5) == ['virginica', 'versicolor', 'versicolor', 'versicolor', 'versicolor']
assert nearest(examples, queries[2], 1) == ['versicolor']


def majority(labels):
    """Return the commonest class; in a tie, the first.

    If classes tie, any of them will do.
    """
    votes = [labels.count(c) for c in labels]
    return labels[votes.index(max(votes))]


assert majority(['virginica', 'versicolor', 'versicolor']) == 'versicolor'
assert majority(['virginica', 'virginica', 'versicolor']) == 'virginica'
assert majority(['versicolor', 'virginica', 'virginica', 'virginica', 'versicolor']) == 'virginica'


def classify(examples, queries, k):
    """Return the class of each query.

    Return a list: for each point to classify, the vote of its k nearest.
    """
    stored = list(examples)
    answers = []
    for query in queries:
        labels = nearest(stored, query, k)
        answers.append(majority(labels))
    return answers


assert classify(examples, [queries[0], queries[3], [4.4, 3.2, 1.3, 1.6]], 3) == ['versicolor', 'virginica', 'setosa']

print(classify(examples, queries, k))
print("All the assertions hold.")

# csv fbdf4128
# knnlab 7eb42b0f
