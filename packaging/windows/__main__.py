"""Use `python packaging/start.py windows test|build|smoke`."""

import sys

from windows import build, smoke, wine

ACTIONS = {"test": wine.run_tests, "build": build.main, "smoke": smoke.main}

if not sys.argv[1:] or sys.argv[1] not in ACTIONS:
    sys.exit(__doc__)
sys.exit(ACTIONS[sys.argv[1]](sys.argv[2:]))
