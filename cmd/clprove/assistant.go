package main

// assistantCommands are the commands for proving by hand.
type assistantCommands struct{}
