"""Several machines that share one PostgreSQL, each with a home, a user and a folder of its own."""

import os
from unittest import mock

from support.bob import Bob


class Machine(Bob):
    """Every command is a process of its own, which has `variables` over the test's."""

    def __init__(self, folder, **variables):
        for name in ("user", "desk"):
            (folder / name).mkdir(parents=True)
        super().__init__(folder / "home", folder / "desk", separate=True)
        self.variables = {"HOME": str(folder / "user"), "BOB_HOME": str(self.home), **variables}

    def start(self, *arguments):
        with mock.patch.dict(os.environ, self.variables):
            return super().start(*arguments)

    def worker(self, *flags):
        """A `bob worker`, once it is ready."""
        process = self.start("worker", *flags)
        assert any("worker is ready" in line for line in process.stderr)
        return process
