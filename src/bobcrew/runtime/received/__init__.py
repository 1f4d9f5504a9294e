"""Files that people send: what each is, judged by its content, and the text that it holds."""
