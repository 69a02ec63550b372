#!/usr/bin/env python3
from hyperstruck.cli import main

if __name__ == "__main__":
    main()
