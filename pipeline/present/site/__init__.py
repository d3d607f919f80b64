"""The static web site: no server, nothing loaded from elsewhere, and tables that need no JavaScript."""
