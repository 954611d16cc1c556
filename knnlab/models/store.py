"""Which model is meant, and where it is on this computer. Nothing here uses the network."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from knnlab.core.errors import InputError
from knnlab.i18n import Message, msg
from knnlab.models.bert import Bert
from knnlab.models.dinov2 import Dinov2
from knnlab.models.graph import settings_in

Architecture = type[Bert] | type[Dinov2]

CONFIG, WEIGHTS = "config.json", "model.safetensors"
ARCHITECTURES: dict[str, Architecture] = {"bert": Bert, "dinov2": Dinov2}
_HUB_NAME = re.compile(r"(?!.*(\.\.|--|\.git$))(\w[\w.-]{0,94}\w/)?\w[\w.-]{0,94}\w", re.ASCII)
_chosen_folders: dict[str, Path] = {}  # by digest
_SAMPLES, _SAMPLE_BYTES = 64, 4096


@dataclass(frozen=True)
class Model:
    """A model, as a lab records it. It holds no path, and means the same on any computer."""

    name: str  # on the hub, or that of its folder
    revision: str = ""  # on the hub; blank for a folder
    digest: str = ""  # of its weights; blank until they have been seen

    @property
    def is_on_hub(self) -> bool:
        is_revision = re.fullmatch("main|[0-9a-f]{40}", self.revision)
        return bool(is_revision and _HUB_NAME.fullmatch(self.name))


FOR_PICTURES = Model(
    "facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056", "0b20156a960b95f7"
)
FOR_TEXTS = Model(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "eade1627e6aa98c3",
)
FOR_ENGLISH = Model(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "deae25577b27eb8e",
)
# The pinned models, with the size of their download.
MEGABYTES = {FOR_PICTURES: 88, FOR_TEXTS: 480, FOR_ENGLISH: 91}


class ModelMissing(InputError):
    """The model is not on this computer. Whoever may ask the user can then `download` it."""

    def __init__(self, model: Model, architecture: Architecture) -> None:
        super().__init__(
            msg(
                "The model “{name}” is needed, and is not on this computer. "
                "Give its name or its folder (--model).",
                name=model.name,
            )
        )
        self.model, self.architecture = model, architecture


def own_folder() -> Path:
    """Where knnlab keeps what it has computed, beside the hub's models. It may not exist yet."""
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE) / "knnlab"


def chosen(given: str | Path, architecture: Architecture) -> Model:
    """The model that the user names. A folder is remembered, so that labs find it again."""
    if os.path.isdir(folder := Path(given).expanduser()) and str(given):  # noqa: PTH112
        if ((folder := folder.resolve()) / CONFIG).is_file():
            check_architecture(folder, architecture, folder.name)
        if names := _lacking(folder, architecture):
            raise InputError(without_file(folder.name, names[0]))
        model = Model(folder.name, digest=digest_of(folder))
        _chosen_folders[model.digest] = folder
        with suppress(OSError):  # it still serves until knnlab closes
            own_folder().mkdir(parents=True, exist_ok=True)
            (own_folder() / f"{model.digest}.folder").write_bytes(os.fsencode(folder))
        return next((each for each in MEGABYTES if each.digest == model.digest), model)
    model = next((each for each in MEGABYTES if each.name == given), Model(str(given), "main"))
    if not model.is_on_hub:
        raise InputError(
            msg("“{name}” is neither a folder nor a model’s name on the hub.", name=str(given))
        )
    return model


def find(model: Model, architecture: Architecture) -> tuple[Model, Path]:
    """The model with its exact revision and digest, and its folder. Raises `ModelMissing`."""
    for folder in _places(model):
        if not (folder / CONFIG).is_file():
            continue
        check_architecture(folder, architecture, model.name)
        is_whole = not _lacking(folder, architecture)
        if is_whole and model.digest in ("", digest := digest_of(folder)):
            revision = folder.name if model.revision == "main" else model.revision
            return replace(model, revision=revision, digest=digest), folder
    raise ModelMissing(model, architecture)


def _places(model: Model) -> Iterator[Path]:
    if re.fullmatch("[0-9a-f]{16}", model.digest):
        if model.digest in _chosen_folders:
            yield _chosen_folders[model.digest]
        if (note := own_folder() / f"{model.digest}.folder").is_file():
            yield Path(os.fsdecode(note.read_bytes()))
    if model.is_on_hub:
        from huggingface_hub import try_to_load_from_cache

        found = try_to_load_from_cache(model.name, CONFIG, revision=model.revision)
        if isinstance(found, str):
            yield Path(found).parent


def digest_of(folder: Path) -> str:
    """Of samples from all along the weights, since reading the whole would take seconds."""
    with reading(folder.name), (folder / WEIGHTS).open("rb") as file:
        size = file.seek(0, os.SEEK_END)
        digest = hashlib.sha256(str(size).encode())
        for part in range(_SAMPLES):
            file.seek(size * part // _SAMPLES)
            digest.update(file.read(_SAMPLE_BYTES))
    return digest.hexdigest()[:16]


def _lacking(folder: Path, architecture: Architecture) -> list[str]:
    names = (CONFIG, *architecture.FILES, WEIGHTS)
    return [name for name in names if not (folder / name).is_file()]


def without_file(name: str, file: str) -> Message:
    return msg("The model “{name}” has no file “{file}”, which knnlab needs.", name=name, file=file)


def check_architecture(folder: Path, wanted: Architecture, name: str) -> None:
    """Refuse a model that the graph of `wanted` would not compute as its makers do."""
    with reading(name):
        config = settings_in(folder / CONFIG)
    variants = [
        config.get("hidden_act", "gelu"),
        config.get("position_embedding_type") or "absolute",
        "swiglu" if config.get("use_swiglu_ffn") else "gelu",
        "custom code" if config.get("auto_map") else "gelu",
    ]
    kind = " + ".join(
        str(each)[:40]
        for each in (config.get("model_type", "?"), *variants)
        if each not in ("gelu", "absolute")
    )
    if ARCHITECTURES.get(kind) is not wanted:
        raise InputError(
            msg(
                "The model “{name}” has the architecture “{kind}”. "
                "knnlab runs “bert” on texts, and “dinov2” on pictures.",
                name=name,
                kind=kind,
            )
        )


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Refuse a model whose files make a library fail: each has its own kinds of error."""
    try:
        yield
    except (InputError, MemoryError, ImportError):
        raise
    except Exception as error:
        raise InputError(
            msg(
                "The model “{name}” is damaged or incomplete: {why}",
                name=name,
                why=str(error)[:200],
            )
        ) from error
