"""Fits the model that ships with tellset."""
