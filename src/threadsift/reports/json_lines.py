"""A record as a line of JSON Lines."""

import json
import re
from collections.abc import Mapping
from typing import Any

import msgspec

_NOT_ASCII = re.compile(r"[^\x00-~]+")


def json_line(record: Mapping[str, Any]) -> str:
    """What `json.dumps` gives, several times as fast. In ASCII, no text can end the line or steer a terminal."""
    try:
        line = msgspec.json.format(msgspec.json.encode(record), indent=0).decode()
    except UnicodeEncodeError:  # half a character
        return json.dumps(record)
    return line if line.isascii() and "\x7f" not in line else _NOT_ASCII.sub(lambda run: json.dumps(run[0])[1:-1], line)
