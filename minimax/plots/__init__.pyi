from .bound_charts import plot_bounds as plot_bounds
from .canvas import save_figure as save_figure
