"""Reads sentences, by narrow rules over their parse."""
