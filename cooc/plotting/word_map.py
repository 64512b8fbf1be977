"""Drawing a map: words among their nearest neighbours."""

import numpy as np
from matplotlib.patches import Circle

from cooc.plotting.canvas import COLOURS, GREY, Canvas
from cooc.plotting.layout import embed, place
from cooc.plotting.selection import Neighbourhood

_DOT = 6  # points across
_PADDING = 3  # points inside the box of a query
_LEAST_RADIUS = 45  # points, so that a few short words do not huddle


def draw(found: Neighbourhood) -> Canvas:
    canvas = Canvas(found.words)
    colours = [COLOURS[query % len(COLOURS)] for query in found.owners]
    texts = []
    for number, (word, colour) in enumerate(zip(found.words, colours, strict=True)):
        if number < found.queries:
            box = {"boxstyle": f"round,pad={_PADDING / 13}", "color": colour}
            texts.append(canvas.write_word(word, size=13, color="white", bbox=box))
        else:
            texts.append(canvas.write_word(word, size=10, color=colour))
    sizes = canvas.measure(texts)
    sizes[: found.queries] += 2 * _PADDING

    # The page grows with the area of its labels, so that they always cover about a sixth of it.
    radius = max(_LEAST_RADIUS, np.sqrt(sizes.prod(axis=1).sum()))
    points = embed(1 - found.cosines) * radius
    for point, colour in zip(points, colours, strict=True):
        canvas.axes.add_patch(Circle(point, _DOT / 2, facecolor=colour, linewidth=0, zorder=2.5))
    centres = place(points, sizes, _DOT)
    for text, point, centre, size in zip(texts, points, centres, sizes, strict=True):
        text.set_position(centre)
        nearest_edge = np.clip(point, centre - size / 2, centre + size / 2)
        if np.hypot(*(nearest_edge - point)) > 1.5 * _DOT:  # A line shows which dot is the label's.
            canvas.axes.plot(*np.transpose([point, nearest_edge]), color=GREY, linewidth=0.4)
    canvas.caption("Words with a higher cosine lie closer, as far as two dimensions allow.")
    return canvas
