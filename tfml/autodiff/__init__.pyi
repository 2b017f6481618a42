from .checks import finite_cost as finite_cost
from .lecture import descend as descend
from .lecture import gradient_step as gradient_step
from .lecture import minibatches as minibatches
from .lecture import optimizer_step as optimizer_step
