//! The library behind the `farhold-tools` command.
