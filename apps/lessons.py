"""The lessons alone, for `panel serve apps/lessons.py --address 127.0.0.1 [--args --workspace DIR]`."""

from explorer.ui.pages.learn import lessons_alone

lessons_alone().servable(title="TF Explorer lessons")
