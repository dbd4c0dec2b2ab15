"""One thin module per command. Each imports heavy libraries inside the command, to keep `--help` quick."""

__all__: list[str] = []
