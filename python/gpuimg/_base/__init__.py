"""What needs no image: errors, checks of arguments, units, axes, settings, progress, profiling."""
