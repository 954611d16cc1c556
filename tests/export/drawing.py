"""Writing the figure of one step, as the window and the commands do."""

from knnlab.core.control import Control
from knnlab.export.figure.saving import save_page
from knnlab.export.figure.steps import StepPages
from knnlab.export.figure.style import PRESETS


def save_step_figure(
    document, view, path, style=PRESETS["slide"], *, run=None, step=None, control=None
):
    control = control or Control()
    page = StepPages(document, view, style, run, control).page(step)
    return save_page(page, path, style, control)
