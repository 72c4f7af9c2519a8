"""Prints the functions and classes of the files named on standard input, as Python's own parser sees them."""
import ast
import json
import sys

for path in sys.stdin.read().splitlines():
    try:
        with open(path, "rb") as file:
            tree = ast.parse(file.read())
    except (SyntaxError, ValueError):
        print(json.dumps({"path": path, "rejected": True}))
        continue
    for node in ast.walk(tree):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            is_type = isinstance(node, ast.ClassDef)
            print(json.dumps({"path": path, "name": node.name, "type": is_type, "line": node.lineno, "end": node.end_lineno}))
