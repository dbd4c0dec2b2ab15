import pytest

from upheld.claims.check import check
from upheld.claims.claim import shown
from upheld.claims.record import Record, step_of


class Agent:
    """Makes calls, and then says something."""

    def __init__(self):
        self.record = Record()

    def calls(self, tool, result, **args):
        self.record.add(step_of(tool, args, result))
        return self

    def runs(self, command, output="", exit_code=0):
        return self.calls("terminal", {"output": output, "exit_code": exit_code}, command=command)

    def edits(self, path):
        return self.calls("patch", {"success": True}, path=path, old_string="a = 1", new_string="a = 2")

    def says(self, reply):
        return shown(check(reply, self.record))

    def labels(self, reply):
        return [flag.label for flag in self.says(reply)]


@pytest.fixture
def agent():
    return Agent()
