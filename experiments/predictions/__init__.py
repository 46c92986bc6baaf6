"""The model's predictions for a study."""
