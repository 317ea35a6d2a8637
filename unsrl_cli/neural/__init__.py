"""The pretrained encoder, and the layers and batching that all networks share."""
