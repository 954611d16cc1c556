"""Everything that the menus offer. Start at `menus`; the longest have a module each."""

from collections.abc import Callable
from functools import partial

from knnlab.document import edits
from knnlab.document.view import Lab
from knnlab.i18n import Text, msg, number
from knnlab.ui.state.editing import needs_cluster_task
from knnlab.ui.state.player import SPEEDS
from knnlab.ui.widgets import lazily
from knnlab.ui.window.base_window import BaseWindow
from knnlab.ui.window.commands.edit import among, edit_commands, view_commands
from knnlab.ui.window.commands.file import file_commands, teaching_commands
from knnlab.ui.window.menus import Command, Item, Menu


def menus(window: BaseWindow) -> list[Menu]:
    return [
        Menu(msg("&File"), file_commands(window)),
        Menu(msg("&Edit"), edit_commands(window)),
        Menu(msg("&Data"), partial(_data, window)),
        Menu(msg("&Run"), _run(window)),
        Menu(msg("&View"), view_commands(window)),
        Menu(msg("E&xamples"), partial(_examples, window)),
        Menu(msg("&Teaching"), teaching_commands(window)),
        Menu(msg("&Help"), _help(window)),
    ]


def _data(window: BaseWindow) -> list[Item]:
    from knnlab.examples.samples import SAMPLES
    from knnlab.ui.lessons.samples import ask_sample, open_sample

    def samples(real: bool) -> list[Item]:
        return [
            Command(each.title, partial(open_sample, window.session, name), tip=each.description)
            for name, each in SAMPLES.items()
            if each.real == real
        ]

    return [
        *samples(real=False),
        Command(msg("Another size or seed…"), partial(ask_sample, window.session, window)),
        None,
        *samples(real=True),
    ]


def _run(window: BaseWindow) -> list[Item]:
    session, player = window.session, window.session.player

    def stepping(title: Text, key: Text, run: Callable[[], None]) -> Command:
        # Shown beside the title only: the workspace handles these keys.
        return Command(f"{title}\t{key}", run)

    def speeds() -> list[Item]:
        titles = {speed: f"{number(speed)}×" for speed in SPEEDS}
        return among(titles, lambda: player.speed, player.set_speed)

    steps = [
        stepping(msg("Play or pause"), msg("Space"), session.play_or_pause),
        stepping(msg("Step back"), "←", player.back),
        stepping(msg("Step forward"), "→", player.forward),
        stepping(msg("First step"), msg("Home"), player.first),
        stepping(msg("Last step"), msg("End"), player.last),
    ]
    new_start = partial(session.apply, msg("New start"), edits.new_start)
    questions = lazily("knnlab.ui.state.cluster_edits:start_questions", session)
    compare = window.command("compare.dialog:show_compare")
    return [
        Command(msg("Run"), lambda: window.workspace.panel.method.run(), ("Ctrl+R",)),
        Command(msg("Cancel the gesture or the run"), window.escape, ("Esc",)),
        Command(msg("New start"), new_start, ("N",)),
        Menu(msg("Steps"), steps),
        Menu(msg("Speed"), speeds),
        None,
        Command(msg("Sort by answering questions"), questions),
        Command(msg("Compare methods…"), compare, unless=needs_cluster_task),
    ]


def _examples(window: BaseWindow) -> list[Item]:
    from knnlab.examples.link_examples import EXAMPLES
    from knnlab.examples.samples import course_example

    gallery = window.command("lessons.gallery:show_gallery")

    def example(title: Text, make: Callable[[], Lab], tip: Text = "") -> Command:
        return Command(title, lambda: window.session.request_open(make()), tip=tip)

    of_links = [example(each.title, each.make, each.summary) for each in EXAMPLES.values()]
    return [
        Command(msg("Gallery of lessons…"), gallery),
        example(msg("Choosing k on three regions"), course_example),
        Menu(msg("Clustering with links"), of_links),
    ]


def _help(window: BaseWindow) -> list[Item]:
    guide = lazily("knnlab.ui.window.guide:show_guide", window)
    shortcuts = lazily("knnlab.ui.window.commands.help:show_shortcuts")
    about = lazily("knnlab.ui.window.commands.help:show_about", window)
    return [
        Command(msg("Guide"), guide, ("F1",)),
        Command(msg("Keyboard and mouse"), lambda: shortcuts(menus(window), window), ("Shift+F1",)),
        Command(msg("About knnlab"), about),
    ]
