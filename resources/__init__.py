"""Icons, translations, lessons and page templates, installed as `knnlab.resources`."""
