"""The app for `panel serve apps/dashboard.py --address 127.0.0.1 [--args DATA... --workspace DIR]`."""

from explorer.ui.server import visit_from_arguments

visit_from_arguments().servable(title="TF Explorer")
