"""Run knnlab from a clone, making its environment in .venv on first use.

python packaging/start.py [ARGS]            open the window, or run a knnlab command
python packaging/start.py test [ARGS]       run the tests; ARGS go to pytest
python packaging/start.py check             check style, types and imports
python packaging/start.py translate         update and compile the translations
python packaging/start.py pictures [PAGE]   remake the pictures of the guide and the README
python packaging/start.py build             make the portable folder in dist/
python packaging/start.py smoke             try the portable folder outside the checkout
python packaging/start.py windows ACTION    test under Wine, build the Windows files, or smoke them
python packaging/start.py benchmark [ARGS]  run the benchmarks
"""

# Any Python must be able to read this file, so that an old one can say what is wrong.
import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        "knnlab needs Python 3.11 or newer, but this is Python "
        + sys.version.split()[0]
        + ". Install a newer one from python.org, and run this command with it."
    )

from tasks import main

sys.exit(main(sys.argv[1:]))
