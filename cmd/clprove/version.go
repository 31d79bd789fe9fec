package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// programCommands are the commands about clprove itself.
type programCommands struct {
	Completion completionCmd `cmd:"" group:"Tools" help:"Print a script that completes commands and flags in a shell."`
	Version    versionCmd    `cmd:"" group:"Tools" help:"Print the version."`
}

type versionCmd struct{}

func (versionCmd) Help() string { return "Example:\n\n\tclprove version" }

func (versionCmd) Run(term *terminal) error {
	version := "(unknown)"
	if info, ok := debug.ReadBuildInfo(); ok {
		version = info.Main.Version
	}
	_, err := fmt.Fprintf(term.stdout, "clprove %s %s/%s\n", version, runtime.GOOS, runtime.GOARCH)
	return err
}
