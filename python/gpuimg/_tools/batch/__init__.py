"""One function on many files, so that a second run goes on where the first one stopped."""
