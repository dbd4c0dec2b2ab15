"""The `upheld` command: measures the plugin's decisions by calling the plugin's own code.

The command line is the interface. Each subpackage lists the few names that other code may use.
"""

from ._released import keep_released_paths

__all__: list[str] = []

keep_released_paths()
