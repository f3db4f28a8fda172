"""Trains the low-rank update that makes a pretrained encoder tell a word's senses apart."""
