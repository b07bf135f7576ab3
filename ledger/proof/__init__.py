"""What anyone can check without trusting the GM. No database code."""
