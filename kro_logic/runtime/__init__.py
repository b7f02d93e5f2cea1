"""kro and the API server, run on one concrete instance."""
