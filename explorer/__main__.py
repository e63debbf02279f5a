"""`python -m explorer` is the `tf-explorer` command."""

from explorer.cli import main

main()
