name: gpuimg
display_name: gpuimg
categories: [Image Processing, Segmentation, Measurement]
contributions:
  commands:
    - { id: gpuimg.blur, title: Gaussian blur, python_name: "gpuimg._tools.napari_widgets:blur" }
    - { id: gpuimg.filter, title: Filter, python_name: "gpuimg._tools.napari_widgets:neighbourhood_filter" }
    - { id: gpuimg.background, title: Subtract background, python_name: "gpuimg._tools.napari_widgets:background" }
    - { id: gpuimg.threshold, title: Threshold and label, python_name: "gpuimg._tools.napari_widgets:threshold" }
    - { id: gpuimg.voronoi_otsu, title: Voronoi-Otsu labelling, python_name: "gpuimg._tools.napari_widgets:voronoi_otsu" }
    - { id: gpuimg.nuclei, title: Segment nuclei, python_name: "gpuimg._tools.napari_widgets:nuclei" }
    - { id: gpuimg.measure, title: Measure, python_name: "gpuimg._tools.napari_widgets:measure" }
  widgets:
    - { command: gpuimg.blur, display_name: Gaussian blur }
    - { command: gpuimg.filter, display_name: Filter }
    - { command: gpuimg.background, display_name: Subtract background }
    - { command: gpuimg.threshold, display_name: Threshold and label }
    - { command: gpuimg.voronoi_otsu, display_name: Voronoi-Otsu labelling }
    - { command: gpuimg.nuclei, display_name: Segment nuclei }
    - { command: gpuimg.measure, display_name: Measure }
