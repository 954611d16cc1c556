"""Jobs meet through files, so that the tests hold however slowly a process starts."""

import os
import sys
import threading
import time
from functools import partial

import pytest
from joblib.externals import loky

from knnlab.core import parallel
from knnlab.core.control import Cancelled, Control
from knnlab.core.errors import InputError
from knnlab.core.parallel import in_parallel
from knnlab.i18n import msg


@pytest.fixture(autouse=True, params=["processes", "threads"])
def helped_at_once(request, monkeypatch):
    monkeypatch.setattr(parallel, "_PATIENCE", 0)
    monkeypatch.setattr(loky, "cpu_count", lambda: 2)
    if request.param == "threads":
        monkeypatch.setattr(sys, "frozen", True, raising=False)


def here():
    return os.getpid(), threading.get_ident()


def until(path, control):
    deadline = time.monotonic() + 120
    while not path.exists():
        assert time.monotonic() < deadline
        control.report(0.5)
        time.sleep(0.02)
    return "first", here()


def touch(path, control):
    """Only a helper can finish this: the caller's thread goes on until it is overtaken."""
    if path.exists():
        until(path.with_name("never"), control)
    path.touch()
    return "last", here()


def fail(path, control):
    path.touch()
    raise InputError(msg("{place}", place=str(here())))


def run_for_ever(folder, control):
    (folder / "begun").touch()
    try:
        until(folder / "never", control)
    except Cancelled:
        (folder / "stopped").touch()
        raise


def test_a_helper_does_the_last_job_and_the_results_keep_their_order(tmp_path):
    shares, sign = [], tmp_path / "done"
    control = Control(lambda share, _: shares.append(share))
    first, last = in_parallel([partial(until, sign), partial(touch, sign)], 1, control)
    assert first == ("first", here()) and last[0] == "last" and last[1] != here()
    assert shares == sorted(shares) and shares[0] == 0.25


def test_an_error_comes_from_the_callers_own_thread(tmp_path):
    with pytest.raises(InputError) as caught:
        in_parallel([partial(job, tmp_path / "done") for job in (until, fail)], 1, Control())
    assert str(caught.value) == str(here())


def test_cancel_stops_the_helper(tmp_path):
    control = Control(lambda *_: (tmp_path / "begun").exists() and control.cancel())
    with pytest.raises(Cancelled):
        in_parallel(
            [partial(until, tmp_path / "never"), partial(run_for_ever, tmp_path)], 1, control
        )
    until(tmp_path / "stopped", Control())
