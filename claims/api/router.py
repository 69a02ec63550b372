from claims.api import citations, decisions, documents, erasure, filing, reads, review, run_loop, steering

# A document's id can be any path, so the routes beside it come first.
ROUTERS = [
    each.router for each in (run_loop, steering, reads, review, decisions, filing, erasure, citations, documents)
]
