"""The contract of graph stores."""

from itertools import pairwise

from ayextractor.library.stores.graph_store import BaseGraphStore, Properties, edge_key
from ayextractor.testing.base import MANY, ODD_NAMES, StoreContract

VALUES: Properties = {
    "text": '["not", "a", "list"]',
    "date": "2024-01-01T00:00:00Z",
    "number": 2**40,
    "share": 0.1234,
    "flag": False,
    "nothing": None,
    "words": ["a", "b"],
    "empty": [],
    "mixed": [1, "a", None],
    "nested": {"a": [{"b": None}]},
    "odd name.$": 1,
}


class GraphStoreContract(StoreContract):
    """Needs the fixture `store`: an empty `BaseGraphStore`."""

    async def test_any_json_value_comes_back(self, store: BaseGraphStore) -> None:
        node, edge = {"id": "a", **VALUES}, _edge("a", "likes", "a") | VALUES
        await store.import_graph([node], [edge])
        assert [await store.get_node("a")] == await store.all_nodes() == [node]
        assert await store.get_edges("a") == await store.all_edges() == [edge]
        assert await store.get_node("b") is None

    async def test_writing_again_replaces(self, store: BaseGraphStore) -> None:
        await _chain(store, "a", "b")
        await store.upsert_node("a", {"label": "Ship", "old": 1})
        await store.upsert_edge("a", "feeds", "b", {"old": 1})
        await store.upsert_node("a", {"label": "Wreck", "new": 2})
        await store.upsert_edge("a", "feeds", "b", {"new": 2})
        assert await store.get_node("a") == {"id": "a", "label": "Wreck", "new": 2}
        assert await store.query_by_properties("Ship") == []
        assert await store.get_edges("a") == [_edge("a", "feeds", "b") | {"new": 2}]
        assert (await store.node_count(), await store.edge_count()) == (2, 1)

    async def test_edges_have_a_direction_and_a_type(self, store: BaseGraphStore) -> None:
        await _chain(store, "a", "b", "c", "d")
        await store.upsert_edge("b", "owns", "a", {})
        into, on, back = _edge("a", "feeds", "b"), _edge("b", "feeds", "c"), _edge("b", "owns", "a")
        assert await store.get_edges("b") == [into, on, back]
        assert await store.get_edges("b", "in") == [into]
        assert await store.get_edges("b", "out", "owns") == [back]
        near = await store.query_neighbors("a", depth=2, relation_types=["feeds"])
        assert ([n["id"] for n in near["nodes"]], near["edges"]) == (["a", "b", "c"], [into, on])

    async def test_deleting_takes_only_what_is_named(self, store: BaseGraphStore) -> None:
        await _chain(store, "a", "b", "c", "d", "e")
        await store.upsert_edge("d", "owns", "e", {})
        assert await store.delete_edges("d", "sells") == 0
        assert await store.delete_edges("d", "owns", "e") == 1
        await store.delete_nodes(["b", "absent"])
        await store.delete_nodes([])
        assert [node["id"] for node in await store.query_by_properties()] == ["a", "c", "d", "e"]
        left = sorted(map(edge_key, await store.all_edges()))
        assert left == [("c", "feeds", "d"), ("d", "feeds", "e")]

    async def test_nodes_are_found_by_their_values(self, store: BaseGraphStore) -> None:
        await _chain(store, "c", "b", "a")
        await store.upsert_node("b", {"label": "Port", "open": False})
        await store.upsert_node("d", {"label": "Ship", "open": False})
        assert [n["id"] for n in await store.query_by_properties("Port", {"open": False})] == ["b"]
        assert [n["id"] for n in await store.query_by_properties("Port", limit=2)] == ["a", "b"]

    async def test_odd_names_stay_as_they_are(self, store: BaseGraphStore) -> None:
        nodes = [{"id": name, "label": f"thing {name}", "name": name} for name in ODD_NAMES]
        edges = [_edge("case", name, "Case") for name in [*ODD_NAMES, "a b", "a_b"]]
        await store.import_graph(nodes, edges)
        for node in nodes:
            assert await store.query_by_properties(node["label"]) == [node]
        assert await store.get_edges("Case", "in") == sorted(edges, key=edge_key)
        assert await store.delete_edges("case", "a b") == 1
        await store.delete_nodes(ODD_NAMES[:3])
        assert await store.node_count() == len(nodes) - 3
        assert await store.edge_count() == len(edges) - 1

    async def test_more_than_one_page(self, store: BaseGraphStore) -> None:
        ids = sorted(f"n{number}" for number in range(MANY))
        await _chain(store, *ids)
        assert [node["id"] for node in await store.query_by_properties("Port", limit=None)] == ids
        keys = sorted(map(edge_key, await store.all_edges()))
        assert keys == [(source, "feeds", target) for source, target in pairwise(ids)]
        await store.remove_edges(keys[1:])
        assert await store.edge_count() == 1
        await store.delete_nodes(ids[1:])
        assert (await store.node_count(), await store.edge_count()) == (1, 0)


def _edge(source: str, relation_type: str, target: str) -> Properties:
    return {"source": source, "relation_type": relation_type, "target": target}


async def _chain(store: BaseGraphStore, *ids: str) -> None:
    edges = [_edge(source, "feeds", target) for source, target in pairwise(ids)]
    await store.import_graph([{"id": key, "label": "Port"} for key in ids], edges)
