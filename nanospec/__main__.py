"""The `nanospec` program."""

import gc
import os
import sys


def program() -> None:
    # Imports, specs and tables are many small objects that live to the end: collecting often only costs time.
    gc.set_threshold(1_000_000)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # looking for them reads every installed package
    from nanospec.cli import main

    try:
        main()
    finally:
        # Skips the last collection. PyTorch's extensions would report what it leaves as leaks.
        if "torch" not in sys.modules:
            gc.freeze()


if __name__ == "__main__":
    program()
