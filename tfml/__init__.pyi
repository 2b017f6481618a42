from . import anomaly as anomaly
from . import autodiff as autodiff
from . import backend as backend
from . import cluster as cluster
from . import datasets as datasets
from . import exercises as exercises
from . import itemsets as itemsets
from . import pca as pca
from . import plots as plots
from . import probability as probability
from . import recommend as recommend
from . import regression as regression
from . import rl as rl
from . import similarity as similarity
from ._base.saving import ModelFileError as ModelFileError
from ._base.saving import load as load

__version__: str
