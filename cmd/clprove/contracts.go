package main

// contractCommands are the commands that analyse a contract.
type contractCommands struct{}
