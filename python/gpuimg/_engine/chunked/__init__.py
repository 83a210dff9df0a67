"""Images larger than memory, chunk by chunk. Nothing here knows an operation by name."""
