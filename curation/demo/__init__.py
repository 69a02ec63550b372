"""An invented accounts-payable agent, with something in every queue."""
