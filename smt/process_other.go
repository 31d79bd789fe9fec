//go:build !linux

package smt

import (
	"os"
	"os/exec"
)

// tieToParent has no help from the system here. If this process is killed, Z3
// ends when it next reads its closed input.
func tieToParent(*exec.Cmd) {}

func kill(p *os.Process) { p.Kill() }
