"""The `namedrop` command. Each subcommand is the `command` of the module of its name."""
