from claims.api import citations, documents, reads, review, run_loop

# A document's id can be any path, so the routes beside it come first.
ROUTERS = [run_loop.router, reads.router, review.router, citations.router, documents.router]
