import gpuimg


def workflow(image):
    return gpuimg.gauss_otsu_labeling(image, outline_sigma=1)
