"""The HTML interface: thin views over the services and selectors of the other apps."""
