"""The pages for webhooks, the daily digest and an agent's export."""
