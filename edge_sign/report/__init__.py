"""The report on a model's accuracy. It needs scikit-learn, which the plain install lacks."""
