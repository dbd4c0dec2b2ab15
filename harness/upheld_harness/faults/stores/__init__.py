"""Every store that a job's own functions write."""

from ..store import Store
from .claims import CallRecords, FlagLogs, SentBack
from .clients import Bindings, ClientRecords
from .corrections import Ledgers, Rules, VerifiedTasks
from .rulings import Imports, Observations, Rulings, Vetoes

__all__ = ["STORES"]

STORES: tuple[Store, ...] = (
    Rulings(),
    Vetoes(),
    Observations(),
    Imports(),
    Rules(),
    VerifiedTasks(),
    Ledgers(),
    CallRecords(),
    SentBack(),
    FlagLogs(),
    ClientRecords(),
    Bindings(),
)
