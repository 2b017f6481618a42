from . import anomaly as anomaly
from . import autodiff as autodiff
from . import cluster as cluster
from . import datasets as datasets
from . import pca as pca
from . import plots as plots
from . import recommend as recommend
from ._base.saving import ModelFileError as ModelFileError
from ._base.saving import load as load

__version__: str
