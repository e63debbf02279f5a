"""The views of the Lab and Learn pages."""
