"""Measuring search, on a public set of questions or on a team's own."""
