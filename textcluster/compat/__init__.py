"""The import paths and calls of earlier releases."""
