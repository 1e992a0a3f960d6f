"""What `ask` and `check` say of a model from the demo."""

import sys

from commonwhy.serving.folder import Serving


def warn_of_demo(card: Serving) -> None:
    if card.preset == "demo":
        print("This model is of the demo preset, and far weaker than those of preset=cpu.", file=sys.stderr)
