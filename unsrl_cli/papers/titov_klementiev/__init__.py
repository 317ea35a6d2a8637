"""The Bayesian model of Titov and Klementiev (2012), and its semi-supervised extension."""
