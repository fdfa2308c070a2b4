"""A Python to talk to: it runs each line of its input, a JSON string, and answers with the error or null."""

import json
import sys

scope = {}
for line in sys.stdin:
    try:
        exec(json.loads(line), scope)
        print("null", flush=True)
    except Exception as error:
        print(json.dumps({"name": type(error).__name__, "message": str(error)}), flush=True)
