// Package rules embeds the rule files: the built-in semantics, which are
// trusted, and the derived taclets with their proofs, which are not.
package rules

import "embed"

// Files holds the rule files. The semantics NAME is in NAME.cl.
//
//go:embed *.cl
var Files embed.FS
