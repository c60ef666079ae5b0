"""`python -m tracer`, for when the command is not on the PATH."""

from tracer.cli.main import main

main()
