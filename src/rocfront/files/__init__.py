"""Reading users' tables; saving and loading rules and fronts."""
