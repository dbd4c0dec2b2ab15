"""What the calls in a record did. `upheld.calls` says which programs a line starts; this says how they ended.

acts          each step as acts: ran tests, wrote a file, pushed
command_line  the acts of one shell line
programs      what a program is for, with `selection` for which tests it runs
outcomes      whether each program on a line worked, with `tallies` for a test run's result
paths         which names are files, and which files are code
"""
