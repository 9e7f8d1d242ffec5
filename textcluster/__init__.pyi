# The public interface. Programs written against these names keep working in every release.
from .clusterer import TextClusterer as TextClusterer
from .explorer import ClusterExplorer as ClusterExplorer
from .datasets import DataUnavailableError as DataUnavailableError
from .datasets import load_corpus as load_corpus
from .datasets import load_psych_embeddings as load_psych_embeddings
from .evaluation import evaluate as evaluate
from .samples import load_docstrings as load_docstrings
from .files import open_texts as open_texts
from .ensemble import ensemble_metrics as ensemble_metrics
from .ensemble import ensemble_models as ensemble_models
from .kxi import OPTICSKXi as OPTICSKXi
from .metrics import cluster_stats as cluster_stats
from .search import KXiSearch as KXiSearch
from .contingency import contingency_table as contingency_table
from .contingency import plot_contingency as plot_contingency
from .kxi_explorer import KXiExplorer as KXiExplorer
from .kxi_plots import plot_best_profiles as plot_best_profiles
from .kxi_plots import plot_components as plot_components
from .kxi_plots import plot_metrics as plot_metrics
from .profiles import plot_reachability as plot_reachability
from .words import cluster_words as cluster_words
from .words import nearest_words as nearest_words
from .words import recluster as recluster
from .words import select_words as select_words

__version__: str
