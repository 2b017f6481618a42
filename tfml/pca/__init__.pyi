from .estimator import PCA as PCA
from .projection import pca_fit as pca_fit
from .projection import pca_project as pca_project
from .projection import pca_reconstruct as pca_reconstruct
