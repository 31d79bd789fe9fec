// Package oracle tests all engines against a brute-force reading of the manual's
// rules for norms in force. That reading has its own syntax tree and its own
// interpreter, and imports nothing of the project: only engines_test.go does.
package oracle
