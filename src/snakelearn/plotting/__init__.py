"""The style and the charts that the figures of all analyses share."""
