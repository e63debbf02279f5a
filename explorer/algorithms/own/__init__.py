"""Our own models: Energy_PWM, Ensemble and Ensemble_bias. See docs/own-models.md."""
