"""From a PDF's own coordinates to those of the upright page."""

from dataclasses import dataclass

from ayextractor.readers.pdf.page import Box

Edges = tuple[float, float, float, float]
"""Left, bottom, right and top as a PDF has them, with y growing upwards."""


@dataclass(frozen=True, slots=True)
class Frame:
    """A page's visible area, seen after some clockwise quarter turns."""

    visible: Edges
    turn: int

    @property
    def page(self) -> Box:
        return self.box(self.visible)

    def point(self, x: float, y: float) -> tuple[float, float]:
        left, bottom, right, top = self.visible
        match self.turn:
            case 0:
                return x - left, top - y
            case 1:
                return y - bottom, x - left
            case 2:
                return right - x, y - bottom
            case _:
                return top - y, right - x

    def box(self, edges: Edges) -> Box:
        x0, y0 = self.point(edges[0], edges[1])
        x1, y1 = self.point(edges[2], edges[3])
        return Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))

    def turned(self, box: Box, turn: int) -> Box:
        """Where a box of this frame lies in the frame of another turn."""
        width, height = self.page.width, self.page.height
        for _ in range((turn - self.turn) % 4):
            box = Box(height - box.bottom, box.left, height - box.top, box.right)
            width, height = height, width
        return box
