"""Each module that `running.NAMES` lists has a function `rows`, which measures and yields rows of the table."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# The benchmarks use the tests' model server, stand-ins and PostgreSQL.
sys.path.append(str(ROOT / "tests"))
