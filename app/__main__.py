"""Lets `python -m app` run the `warden` command."""

from app.cli import main

raise SystemExit(main())
