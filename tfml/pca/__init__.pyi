from .estimator import PCA as PCA
from .lecture import pca_fit as pca_fit
from .lecture import pca_project as pca_project
from .lecture import pca_reconstruct as pca_reconstruct
from .lecture import principal_axes as principal_axes
from .lecture import wide_principal_axes as wide_principal_axes
