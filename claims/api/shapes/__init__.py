"""What the routes reply. These only describe: no view builds one, and the tests hold every reply to them."""
