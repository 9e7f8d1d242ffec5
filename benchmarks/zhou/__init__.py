"""The experiments of Zhou, Cheng and Zhang, which the notebooks nbs/papers/zhou_* draw from."""
