"""The base: settings, launcher, organizations, keys, database scope and jobs."""
