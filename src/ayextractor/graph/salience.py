"""How much entities and edges matter."""

NAME_PROMINENCE = 2.5


def prominence(name: str, proper: bool, mentions: int, edges: int) -> float:
    """How well an entity stands for a topic. A name or a term says more than a single noun."""
    return (mentions + 2 * edges) * (NAME_PROMINENCE if proper or " " in name else 1)
