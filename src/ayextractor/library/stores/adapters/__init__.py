"""One module for each service, on its maker's client. Each is imported only when it is chosen."""
