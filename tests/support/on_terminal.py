"""Runs a command on a pseudo-terminal, and prints what it writes there."""

import pty
import sys

pty.spawn(sys.argv[1:])
