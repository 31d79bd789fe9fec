package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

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
