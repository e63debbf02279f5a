"""HoloViews with its Bokeh backend loaded. Import `hv` from here, and only in pages that draw with it."""

import holoviews as hv

__all__ = ["hv"]
