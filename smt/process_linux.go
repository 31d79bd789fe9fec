package smt

import (
	"os"
	"os/exec"
	"syscall"
)

// tieToParent has the system kill Z3 when this process ends, however it ends.
// Z3 gets its own process group, in case the program is a wrapper around it.
func tieToParent(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

func kill(p *os.Process) { syscall.Kill(-p.Pid, syscall.SIGKILL) }
