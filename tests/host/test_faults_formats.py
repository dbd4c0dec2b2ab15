from faults import day
from formats.kinds import is_known


def test_every_file_that_a_day_of_use_leaves_is_of_a_kind_that_has_a_frozen_sample(host):
    day.whole_day(host)
    names = [path.relative_to(day.store_of(host)).as_posix() for path in day.stored_files(day.store_of(host))]
    assert len(names) > 20
    assert [name for name in names if not is_known(name)] == []
