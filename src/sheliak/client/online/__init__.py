"""Playing on a server: joining one, hosting one, and the menu and the indicator for both."""
