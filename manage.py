#!/usr/bin/env python
from filmtrust.cli import main

if __name__ == "__main__":
    main()
