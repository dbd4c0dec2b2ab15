"""One folder for each kind of evaluation."""

__all__: list[str] = []
