"""An empty file that says whose blob store this is. Blobs written to any other would be lost to every other process."""

from hyperstruck.errors import CannotStart
from hyperstruck.key_store import Label
from hyperstruck.storage import blob_store, read_if_there


def mark_blob_store(label: Label) -> None:
    blob_store().replace(_name(label), b"")


def require_own_blobs(label: Label) -> None:
    if read_if_there(blob_store(), _name(label)) is None:
        raise CannotStart(
            f"{blob_store()} is not this installation's blob store: it has no file {_name(label)}. "
            "Mount the store, set HYPERSTRUCK_BLOB_STORE to it, or run `hyperstruck restore`."
        )


def _name(label: Label) -> str:
    return f".installation-{label.installation}"  # a store does not list a name that begins with a dot
