"""Finding objects, changing them, and measuring them."""

from gpuimg._operations.labels.coincidence import *
from gpuimg._operations.labels.components import *
from gpuimg._operations.labels.distances import *
from gpuimg._operations.labels.edges import *
from gpuimg._operations.labels.excluding import *
from gpuimg._operations.labels.flooding import *
from gpuimg._operations.labels.maps import *
from gpuimg._operations.labels.measuring import *
from gpuimg._operations.labels.merging import *
from gpuimg._operations.labels.one_step import *
from gpuimg._operations.labels.points import *
from gpuimg._operations.labels.relating import *
from gpuimg._operations.labels.reshaping import *
from gpuimg._operations.labels.splitting import *
from gpuimg._operations.labels.statistics import *
from gpuimg._operations.labels.synthetic import *
from gpuimg._operations.labels.texture import *
