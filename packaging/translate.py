"""Bring each `knnlab.po` in line with the source's messages, and compile it.

Run it once to get the new messages, translate them in the `.po` file, and run it again.
"""

from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).parents[1]
KEYWORDS = {"msg": None, "tr": None, "plural": (1, 2)}


def source_messages() -> Catalog:
    template = Catalog()
    for name, _, text, _, _ in extract_from_dir(ROOT / "knnlab", keywords=KEYWORDS):
        template.add(text, locations=[(Path(name).as_posix(), None)])
    return template


def update(path: Path, template: Catalog) -> None:
    with path.open("rb") as file:
        catalogue = read_po(file)
    catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
    for message in catalogue:
        # Babel takes "{share:.0%} of" for a printf format.
        message.flags.discard("python-format")
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)
    with path.with_suffix(".mo").open("wb") as file:
        write_mo(file, catalogue)
    for message in catalogue:
        if message.id and not all(message.string if message.pluralizable else [message.string]):
            print(f"Not translated ({catalogue.locale}): {message.id}")


if __name__ == "__main__":
    messages = source_messages()
    for each in sorted(ROOT.glob("resources/locale/*/LC_MESSAGES/knnlab.po")):
        update(each, messages)
