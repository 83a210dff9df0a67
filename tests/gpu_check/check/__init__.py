"""The stages of the GPU check. `../run` unpacks the bundle and starts them."""
