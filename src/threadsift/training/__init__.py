"""PyTorch training and export, behind the `train` extra."""
