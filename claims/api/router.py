from claims.api import citations, reads, review, run_loop

ROUTERS = [run_loop.router, reads.router, review.router, citations.router]
