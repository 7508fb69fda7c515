"""The store stage: the run's own graph. The library is written to only when the run ends."""

from dataclasses import dataclass

from ayextractor.engine.context import Context
from ayextractor.engine.module import NoConfig
from ayextractor.engine.registry import register
from ayextractor.research.stage_outputs import GraphDelta, Merged
from ayextractor.research.state import ResearchState


@dataclass(frozen=True)
class StoreInput:
    state: ResearchState
    merge: Merged
    previous_store: GraphDelta | None


@register("store.local", version="3.0.0", label="The run's graph")
def store(data: StoreInput, config: NoConfig, ctx: Context) -> GraphDelta:
    graph, before = data.merge.knowledge.graph, data.previous_store or GraphDelta()
    iterations = {
        each.id: before.iterations.get(each.id, data.state.iteration + 1)
        for each in (*graph.nodes, *graph.edges)
    }
    return GraphDelta(nodes=graph.nodes, edges=graph.edges, iterations=iterations)
