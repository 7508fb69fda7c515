import socket

import pytest

from ayextractor.batch.cluster import _reachable_host
from ayextractor.core.errors import ConfigurationError


@pytest.mark.parametrize("address", ["local", "", "http://127.0.0.1:1", "127.0.0.1:port"])
def test_what_is_no_address_never_reaches_ray(address):
    with pytest.raises(ConfigurationError, match="is no address"):
        _reachable_host(address)


def test_a_cluster_that_is_down_is_refused_at_once():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(ConfigurationError, match=r"no Ray cluster answers.*ray start --head"):
            _reachable_host(f"127.0.0.1:{unheard.getsockname()[1]}")
