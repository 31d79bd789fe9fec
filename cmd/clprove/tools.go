package main

// toolCommands are the commands that help to write and to read files.
type toolCommands struct {
	Fmt    fmtCmd    `cmd:"" group:"Tools" help:"Lay out .cl files."`
	Report reportCmd `cmd:"" group:"Tools" help:"Write one HTML page on a file: clauses, verdicts, proofs, conflicts and violations."`
	Lsp    lspCmd    `cmd:"" group:"Tools" help:"Serve an editor: errors, verdicts and open goals as you type."`
}
