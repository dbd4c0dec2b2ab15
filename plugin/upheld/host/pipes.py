"""Ending quietly when a command's reader, such as `head`, has had enough."""

import os
import sys
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

_P = ParamSpec("_P")


def quiet_pipe(command: Callable[_P, int]) -> Callable[_P, int]:
    @wraps(command)
    def run(*args: _P.args, **named: _P.kwargs) -> int:
        try:
            code = command(*args, **named)
            sys.stdout.flush()
        except BrokenPipeError:
            # Python flushes again as it exits, and would complain then.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        return code

    return run
