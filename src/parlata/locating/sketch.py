"""A small map of one answer, as SVG, which needs no plotting library."""

import math
from collections.abc import Mapping

from parlata.plots import outline

_ITALY = (6.4, 35.3, 18.8, 47.3)  # west, south, east, north
_SQUEEZE = math.cos(math.radians(42))  # of longitudes, at Italy's latitude
_KM_A_DEGREE = 111.2


def sketch(latitude: float, longitude: float, radius_km: float | None, regions: Mapping[str, float]) -> bytes:
    """Italy's regions, shaded by their probabilities, with a point and its radius."""

    def point(longitude: float, latitude: float) -> tuple[float, float]:
        return round(longitude * _SQUEEZE, 3), round(-latitude, 3)

    def path(rings: list[outline.Ring]) -> str:
        return "".join("M" + " ".join("{},{}".format(*point(*corner)) for corner in ring) + "Z" for ring in rings)

    west, south, east, north = _ITALY
    left, top = point(min(west, longitude - 1), max(north, latitude + 1))
    right, bottom = point(max(east, longitude + 1), min(south, latitude - 1))
    x, y = point(longitude, latitude)
    shapes = [
        f'<path d="{path(rings)}" fill="#c8372d" fill-opacity="{0.04 + 0.8 * regions.get(name, 0):.2f}"/>'
        for name, rings in outline.regions().items()
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left} {top} {right - left:.3f} {bottom - top:.3f}">'
        f'<rect x="{left}" y="{top}" width="100%" height="100%" fill="white"/>'
        f'<g stroke="#b9b3a4" stroke-width="0.015">{"".join(shapes)}</g>'
        f'<circle cx="{x}" cy="{y}" r="0.07" fill="#1f2328"/>'
        f'<circle cx="{x}" cy="{y}" r="{(radius_km or 0) / _KM_A_DEGREE:.3f}" fill="none" stroke="#1f2328" '
        'stroke-width="0.025" stroke-dasharray="0.1"/>'
        f'<text transform="translate({right - 0.1:.2f} {bottom - 0.1:.2f}) scale(0.02)" font-size="8" '
        f'font-family="sans-serif" text-anchor="end" fill="#656d76">{outline.CREDIT}</text></svg>'
    ).encode()
