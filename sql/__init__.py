"""All of meshdb's SQL: the schema, the views, and the queries that stages run."""
