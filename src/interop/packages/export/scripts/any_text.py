#!/usr/bin/env python3
"""A stand-in input validator: it accepts any text without control characters. Replace it with a real one."""

import re
import sys

sys.exit(43 if re.search(rb"[\x00-\x08\x0b-\x1f]", sys.stdin.buffer.read()) else 42)
