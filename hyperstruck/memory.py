import ctypes
import gc


def settle_memory() -> None:
    """Once a long-lived process has loaded all that it needs."""
    gc.collect()
    gc.freeze()
    # At the usual 700, the collector runs several times in each request, and walks a batch of claims over and over.
    gc.set_threshold(20_000)
    getattr(ctypes.CDLL(None), "malloc_trim", int)(0)  # glibc keeps what loading a model or migrating has freed
