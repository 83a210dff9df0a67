"""Looking at images. Matplotlib and Pillow are imported only to draw."""

from gpuimg._array.array import Array, methods


def _as_html(image: Array) -> str:
    # It needs operations, which `import gpuimg` does not load.
    from gpuimg._display.summary import as_html

    return as_html(image)


methods.as_html = _as_html
