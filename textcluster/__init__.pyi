# The public interface. Programs written against these names keep working in every release.
from .datasets import DataUnavailableError as DataUnavailableError
from .datasets import load_corpus as load_corpus
from .datasets import load_psych_embeddings as load_psych_embeddings
from .evaluation import evaluate as evaluate
from .samples import load_docstrings as load_docstrings
from .ensemble import ensemble_metrics as ensemble_metrics
from .ensemble import ensemble_models as ensemble_models
from .kxi import OPTICSKXi as OPTICSKXi
from .metrics import cluster_stats as cluster_stats
from .search import KXiSearch as KXiSearch
