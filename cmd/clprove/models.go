package main

// modelCommands are the commands on finite models.
type modelCommands struct{}
