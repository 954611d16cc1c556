"""Fetching a model from the Hugging Face hub: the only use that knnlab makes of the network."""

import logging
from pathlib import Path
from typing import Any

from knnlab.core.control import Cancelled, Control
from knnlab.core.errors import InputError
from knnlab.i18n import Message, Text, msg
from knnlab.models import store
from knnlab.models.bert import Bert
from knnlab.models.embedding import Pace
from knnlab.models.store import CONFIG, WEIGHTS, Model, ModelMissing

DOWNLOADING = msg("Downloading the model")
_PIECE_BYTES = 2**18  # Cancel is heard between pieces


class DownloadFailed(InputError):
    """Its message names the flags that do without a download, and its `cause` does not."""

    def __init__(self, missing: ModelMissing, cause: Message) -> None:
        super().__init__(
            msg(
                "The model “{name}” could not be downloaded. {why} "
                "Give a folder that holds it (--model), or do without it (--{flag}).",
                name=missing.model.name,
                why=cause,
                flag="words" if missing.architecture is Bert else "pixels",
            )
        )
        self.cause = cause


def with_size(model: Model) -> Text:
    if model not in store.MEGABYTES:
        return msg("“{name}”", name=model.name)
    return msg("“{name}” ({n} MB)", name=model.name, n=store.MEGABYTES[model])


def download(missing: ModelMissing, control: Control) -> None:
    """The weights come last, and a file gets its name once whole: a cut leaves no half model."""
    from huggingface_hub import constants, errors

    # The other transport, Xet, cannot be cancelled.
    constants.HF_HUB_DISABLE_XET = constants.HF_HUB_DISABLE_TELEMETRY = True
    # Users copy a model's folder to computers without internet, where links would lead nowhere.
    constants.HF_HUB_DISABLE_SYMLINKS = True
    constants.DOWNLOAD_CHUNK_SIZE = _PIECE_BYTES
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    model, architecture = missing.model, missing.architecture
    try:
        folder = _fetch(model.name, model.revision, file := CONFIG, control).parent
        store.check_architecture(folder, architecture, model.name)
        for file in (*architecture.OPTIONAL_FILES, *architecture.FILES, WEIGHTS):
            try:
                _fetch(model.name, folder.name, file, control)
            except errors.RemoteEntryNotFoundError:
                if file not in architecture.OPTIONAL_FILES:
                    raise
    except (Cancelled, InputError):
        raise
    except errors.RemoteEntryNotFoundError as error:
        raise InputError(store.without_file(model.name, file)) from error
    except Exception as error:  # of the hub, of HTTP or of the disk
        raise DownloadFailed(missing, _cause(error)) from error
    store.find(model, architecture)


def _cause(error: Exception) -> Message:
    from huggingface_hub import errors

    if isinstance(error.__cause__, errors.HfHubHTTPError):
        error = error.__cause__
    if isinstance(error, errors.RepositoryNotFoundError | errors.RevisionNotFoundError):
        return msg("The hub has no public model of this name.")
    if isinstance(error, errors.HfHubHTTPError):
        return msg("The hub answers with error {n}.", n=str(error.response.status_code))
    if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
        return msg("It cannot be stored: {why}.", why=error.strerror)
    return msg("The hub is out of reach, or the connection was cut.")


def _fetch(name: str, revision: str, file: str, control: Control) -> Path:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    pace = Pace(control, DOWNLOADING)
    pace.report(0)

    class Progress(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(total=options["total"], disable=True)

        def update(self, n: float = 1) -> None:
            self.n += n
            pace.report(min(1, self.n / self.total) if self.total and file == WEIGHTS else 0)

    return Path(hf_hub_download(name, file, revision=revision, tqdm_class=Progress))
