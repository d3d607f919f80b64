"""Pictures, as Vega-Lite charts made with Altair. Loading it takes half a second, so it is imported only to draw.

Users' text goes in a chart's data, and never in a Vega expression, where it could run as code.
"""
