"""Munir, Zhao and Li (2021)."""
