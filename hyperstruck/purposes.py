from enum import StrEnum


class Purpose(StrEnum):
    """Why rows are being read, which decides which of them the database shows."""

    STEER = "steer"  # goes straight into an agent's context: nothing held or reachable
    READ = "read"  # lists and search: also reachable claims that were released
    CURATE = "curate"
    INGEST = "ingest"
    ERASE = "erase"
