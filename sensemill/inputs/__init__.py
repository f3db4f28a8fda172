"""The only place where names, paths and defaults become open resources."""
