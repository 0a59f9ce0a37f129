"""Loading files into the warehouse: plan what each is, read it, stage it, and commit it whole."""
