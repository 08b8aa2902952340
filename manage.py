#!/usr/bin/env python
"""The same commands as `figura`."""

from annotator.cli import main

if __name__ == "__main__":
    main()
