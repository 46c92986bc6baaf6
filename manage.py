#!/usr/bin/env python
from firstplay.cli import main

if __name__ == "__main__":
    main()
