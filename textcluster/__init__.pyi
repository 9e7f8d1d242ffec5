# The public interface. Programs written against these names keep working in every release.
