package main

// toolCommands are the commands that help to write files.
type toolCommands struct{}
