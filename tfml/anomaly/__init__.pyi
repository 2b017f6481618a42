from .evaluation import precision_recall_f1 as precision_recall_f1
from .evaluation import select_threshold as select_threshold
from .gaussian import estimate_gaussian as estimate_gaussian
from .gaussian import log_density as log_density
