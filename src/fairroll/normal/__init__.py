"""3d6 against the normal curve: ways to fake the roll, and how to catch them out."""
