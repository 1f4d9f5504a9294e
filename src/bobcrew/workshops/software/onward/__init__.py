"""What `bob next` does: how a repository stands, the step that follows from it, and the questions on the way."""
