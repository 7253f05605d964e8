"""Classes from outside the workspace: the JDK, jars, class folders and source folders."""
