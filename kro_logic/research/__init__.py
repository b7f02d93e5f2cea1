"""Relations between types: showing, comparing, classifying and surveying them."""
