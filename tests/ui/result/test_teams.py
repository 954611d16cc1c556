"""Groups of a given size, in the window."""

from knnlab.document.clusters import Partition
from knnlab.ui.state.cluster_edits import put_into

POINTS = [(1, 1), (2, 1), (1, 2), (2, 2), (8, 8), (9, 8)]


def lists(panel):
    return {line.split("&nbsp; ")[1] for line in panel.teams.text().split("<br>")}


def test_the_groups_are_listed_mixed_and_changed_by_hand(user):
    user.open(POINTS, algorithm="balanced", max_size=2)
    panel = user.show_tab("result")
    assert user.panel.pseudocode.isVisible()
    user.run_to_end()
    user.settle()
    assert panel.teams.isVisible() and "X5, X6" in lists(panel)
    assert not user.panel.pseudocode.isVisible()  # the lists have its room
    assert user.panel.method.new_start.isVisible()

    partition = Partition.of(user.session.run)
    user.session.select([0])
    put_into(user.session, partition, user.session.selection.rows, int(partition.labels[5]))
    user.settle()
    assert lists(panel) & {"X1, X5", "X1, X6"}

    user.session.undo()
    user.push(user.panel.method.forms[0].fields["mix"].check)
    user.settle()
    assert len(lists(panel)) == 3 and "X5, X6" not in lists(panel)
