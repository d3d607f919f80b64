"""A chart as a file, or as SVG for a page. Nothing here reaches the network."""

import functools
import re
from pathlib import Path
from typing import Any

import altair as alt
import jinja2
import vl_convert
from markupsafe import Markup, escape

from pipeline.core.saving import chart_kind, write_file

Spec = dict[str, Any]
_VEGA_LITE = ".".join(alt.SCHEMA_VERSION.split(".")[:2])
_EXPORTS = "window.vegaEmbed = vegaEmbed;"
_PNG_DOTS_PER_INCH = 200


def config(ink: str, muted: str, line: str, font_size: int) -> Spec:
    text = {"labelFontSize": font_size, "titleFontSize": font_size, "titleFontWeight": "normal"}
    return {
        "font": "Liberation Sans, Arial, Helvetica, sans-serif",  # vl-convert brings the first, and measures with it
        "view": {"stroke": None},
        "axis": text | {"labelColor": muted, "titleColor": muted, "gridColor": line, "domain": False, "ticks": False}
        | {"labelPadding": 5},
        "legend": text | {"labelColor": ink, "titleColor": muted, "labelLimit": 0, "layout": {"top": {"margin": 24}}},
        "title": {"color": ink, "fontSize": font_size + 2, "subtitleColor": muted, "subtitleFontSize": font_size},
    }  # fmt: skip


def save(spec: Spec, path: Path, title: str) -> None:
    options: Spec = {"vl_version": _VEGA_LITE, "allowed_base_urls": []}
    match chart_kind(path):
        case "svg":
            content = vl_convert.vegalite_to_svg(spec, **options).encode()
        case "png":
            content = vl_convert.vegalite_to_png(spec, ppi=_PNG_DOTS_PER_INCH, **options)
        case "pdf":
            content = vl_convert.vegalite_to_pdf(spec, **options)
        case _:  # vl-convert's own page would let a model's name end its script
            page = jinja2.Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"), autoescape=True)
            content = page.render(spec=spec, title=title, bundle=Markup(runtime())).encode()
    write_file(path, content)


def compiled(spec: Spec) -> Spec:
    """Vega-Lite as Vega, so that a browser need not compile it."""
    return vl_convert.vegalite_to_vega(spec, vl_version=_VEGA_LITE)


@functools.cache
def runtime() -> str:
    """A plain script that defines vegaEmbed. A page at file:// may load no module."""
    return f'(() => {{"use strict";{vl_convert.javascript_bundle(_EXPORTS, vl_version=_VEGA_LITE)}}})();'


def inline_svg(drawing: Spec, description: str) -> Markup:
    """A compiled chart, which fills the width that it is given."""
    svg = vl_convert.vega_to_svg(drawing, allowed_base_urls=[])
    box = re.search(r'viewBox="[^"]*"', svg)
    assert box
    return Markup(f'<svg {box[0]} role="img" aria-label="{escape(description)}">{svg[svg.index(">") + 1 :]}')
