"""Run the command line as `python -m textcluster`."""

from textcluster.cli import main

raise SystemExit(main())
