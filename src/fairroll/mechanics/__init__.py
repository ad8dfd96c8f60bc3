"""Three mechanics that show how to model your own, each with an exact answer to check it by."""
