"""One state object per visitor, small views over it, and the page."""
