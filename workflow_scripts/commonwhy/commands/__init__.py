"""The subcommands of `commonwhy`. Each is imported only when it is called."""
