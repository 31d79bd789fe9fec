package main

// monitorCommands are the commands that follow a run of a contract.
type monitorCommands struct{}
