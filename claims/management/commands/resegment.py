from claims.management.rereading import Rereading


class Command(Rereading):
    help = "Splits each document's current text with today's segmenter, into a sibling set. Old citations stand."
    is_whole = False
    done = "segmented again"
