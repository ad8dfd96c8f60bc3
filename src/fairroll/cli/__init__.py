"""The command line. Commands are thin: parse, call, print."""
