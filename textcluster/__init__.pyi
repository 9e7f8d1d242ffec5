# The public interface. Programs written against these names keep working in every release.
from .clusterer import TextClusterer as TextClusterer
from .coder import TextCoder as TextCoder
from .explorer import ClusterExplorer as ClusterExplorer
from .text.datasets import DataUnavailableError as DataUnavailableError
from .text.datasets import load_corpus as load_corpus
from .text.datasets import load_psych_embeddings as load_psych_embeddings
from .core.evaluation import evaluate as evaluate
from .text.samples import load_docstrings as load_docstrings
from .io.files import open_texts as open_texts
from .density.ensemble import ensemble_metrics as ensemble_metrics
from .density.ensemble import ensemble_models as ensemble_models
from .density.kxi import OPTICSKXi as OPTICSKXi
from .density.metrics import cluster_stats as cluster_stats
from .density.search import KXiSearch as KXiSearch
from .density.contingency import contingency_table as contingency_table
from .density.contingency import plot_contingency as plot_contingency
from .density.kxi_explorer import KXiExplorer as KXiExplorer
from .density.kxi_plots import plot_best_profiles as plot_best_profiles
from .density.kxi_plots import plot_components as plot_components
from .density.kxi_plots import plot_metrics as plot_metrics
from .density.profiles import plot_reachability as plot_reachability
from .density.words import cluster_words as cluster_words
from .density.words import nearest_words as nearest_words
from .density.words import recluster as recluster
from .density.words import select_words as select_words

__version__: str
