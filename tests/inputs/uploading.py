"""Hands files to an upload button as the browser does."""

import panel as pn
import panel_material_ui as pmui


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def saved(folder, files):
    for name, content in files.items():
        (folder / name).write_bytes(as_bytes(content))
    return [folder / name for name in files]


def widget(view, kind, label):
    (found,) = (each for each in pn.panel(view).select(kind) if each.label.startswith(label))
    return found


def upload(state, view, label, files):
    """What the page then says."""
    state.notice = None
    names, contents = list(files), list(map(as_bytes, files.values()))
    if not (button := widget(view, pmui.FileInput, label)).multiple:
        names, contents = names[0], contents[0]
    button.param.update(filename=names, value=contents)
    state.wait()
    return state.notice.text if state.notice else ""
