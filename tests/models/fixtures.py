"""Tiny models in folders, or on a hub of the test's own, and rows for them to look at."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

REVISION = "a" * 40
TEXTS = {
    "aaa bab abba": "first",
    "baba aab": "first",
    "ab ab baa aaa": "first",
    "xyz zzy yxx": "last",
    "zyx xyz": "last",
    "yy zz xx zzy zzy and so on past the most tokens": "last",
}


@pytest.fixture
def models(tmp_path, monkeypatch):
    """The folders `bert` and `dinov2`, and rows, on a computer that has never used a model."""
    from huggingface_hub import constants

    from knnlab.models import embedding, store
    from tests.models import tiny

    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache/hub"))
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "cache/assets"))
    monkeypatch.setattr(store, "_chosen_folders", {})
    monkeypatch.setattr(embedding, "_loaded", {})
    lines = ["text,class", *map(",".join, TEXTS.items())]
    (tmp_path / "texts.csv").write_text("\n".join(lines))
    rng = np.random.default_rng(0)
    for at in range(7):
        name, tint = [("red", (200, 30, 30)), ("blue", (30, 30, 200))][at % 2]
        (folder := tmp_path / "photos" / name).mkdir(parents=True, exist_ok=True)
        blotches = Image.fromarray((tint + rng.integers(-30, 30, (4, 6, 3))).astype(np.uint8))
        path = folder / f"{at}.png" if at < 6 else tmp_path / "red.png"
        blotches.resize((210, 140)).save(path, compress_level=1)
    return SimpleNamespace(
        bert=tiny.write_bert(tmp_path / "models/bert"),
        dinov2=tiny.write_dinov2(tmp_path / "models/dinov2"),
        texts=tmp_path / "texts.csv",
        photos=tmp_path / "photos",
        red=tmp_path / "red.png",
        cache=tmp_path / "cache",
    )


@pytest.fixture
def tiny_defaults(models, monkeypatch):
    """The tiny models are the default ones, and are not yet on the computer."""
    from knnlab.models import store

    for name, folder in (("FOR_TEXTS", models.bert), ("FOR_PICTURES", models.dinov2)):
        model = store.Model(f"tiny/{folder.name}", REVISION, store.digest_of(folder))
        monkeypatch.setattr(store, name, model)
        monkeypatch.setitem(store.MEGABYTES, model, 7)
    return models


@pytest.fixture
def hub(tiny_defaults, monkeypatch):
    """Serves each folder of `models` as tiny/NAME, and lists the `requests` that it gets."""
    from huggingface_hub import constants

    # The environment may ask for a longer wait than a socket of Windows can hold.
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 180)
    state = SimpleNamespace(requests=[], is_down=False)

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            state.requests.append(self.path)
            name, _, _, file = [*self.path.removeprefix("/tiny/").split("/", 3), "", "", ""][:4]
            folder = tiny_defaults.bert.parent / name
            is_served = (folder / file).is_file() and not state.is_down
            content = (folder / file).read_bytes() if is_served else b""
            self.send_response(200 if is_served else 403 if state.is_down else 404)
            if not is_served and not state.is_down:
                fault = "EntryNotFound" if folder.is_dir() else "RepoNotFound"
                self.send_header("X-Error-Code", fault)
            self.send_header("X-Repo-Commit", REVISION)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield state
        server.shutdown()


def forget_models(models):
    """As on another computer."""
    import shutil

    from knnlab.models import embedding, store

    embedding.unload()  # first: Windows deletes no file that is mapped
    shutil.rmtree(models.cache)
    store._chosen_folders.clear()
