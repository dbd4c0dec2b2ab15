"""What a tool call does. Guards, claims and store protection all read a call through this package.

>>> translate("Bash", {"command": "xvfb-run -a npx jest && git -C web push -f"})[0]
'terminal'
>>> [(ran.name, ran.operands) for ran in started("xvfb-run -a npx jest && git -C web push -f")]
[('jest', ()), ('git', ('push',))]

`shell` finds the commands in a line. This package knows what their words mean: `programs` holds the tables,
`invocation` reads flags, `launchers` finds the command inside a command, and `git` and `files` say which
branches and files a call reaches. The last two are imported by name, since few calls need them.
"""

from .invocation import Invocation
from .line import invocations, started
from .programs import is_known
from .tools import TOOLS, translate

__all__ = ["TOOLS", "Invocation", "invocations", "is_known", "started", "translate"]
