"""scikit-learn faces over the algorithms that the window steps through."""
