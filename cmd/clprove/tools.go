package main

// toolCommands are the commands that help to write files.
type toolCommands struct {
	Fmt fmtCmd `cmd:"" group:"Tools" help:"Lay out .cl files."`
}
