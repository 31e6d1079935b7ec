"""What only the person does. No tool leads here."""
