"""From a config to result tables: the steps that the workflow's rules call."""
