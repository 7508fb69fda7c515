import pytest

from tests.unit.engine.bench import bench_in


@pytest.fixture
def bench(tmp_path):
    return bench_in(tmp_path)
