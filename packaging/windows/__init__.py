"""Building knnlab for Windows, and trying it under Wine. All of it runs on Linux."""
