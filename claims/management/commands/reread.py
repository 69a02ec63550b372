from claims.management.rereading import Rereading


class Command(Rereading):
    help = "Reads each document's current version with today's reader. People's decisions stand."
    is_whole = True
    done = "read again"
