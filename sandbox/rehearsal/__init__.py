"""Rehearsing a real inventory: reading it, making what it names, and keeping the run inside."""
