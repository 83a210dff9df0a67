"""Each family of functions beside the fastest other library, on pictures of many kinds."""
