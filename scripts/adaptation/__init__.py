"""Fits the adaptation that makes a pretrained encoder tell a word's senses apart."""
