from hypothesis import settings

# Seeded and quick: every run tries the same examples.
settings.register_profile("fairroll", derandomize=True, deadline=None, max_examples=60)
settings.load_profile("fairroll")
