package main

// proofCommands are the commands that settle claims.
type proofCommands struct {
	Version versionCmd `cmd:"" group:"Tools" help:"Print the version."`
}
