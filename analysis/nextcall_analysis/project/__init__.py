"""Find a workspace's modules, sources and libraries without running its build."""
