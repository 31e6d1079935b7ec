"""The operations, with the access rules and approvals that bind agents."""
