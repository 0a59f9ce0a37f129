"""The weak-label stages: label, evaluate and backtest."""
