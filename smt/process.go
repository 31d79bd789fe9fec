package smt

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"runtime"
	"strconv"
)

// memoryLimit is the megabytes after which Z3 quits, before the machine starts to swap.
const memoryLimit = 4096

// A process is a running Z3.
type process struct {
	command   *exec.Cmd
	input     io.WriteCloser
	output    io.ReadCloser
	replies   *bufio.Reader
	exchanges int
	scopes    int // pushed and not yet popped
	reap      chan struct{}
	reaped    chan struct{}
}

func startProcess(program string) (p *process, err error) {
	p = &process{reap: make(chan struct{}), reaped: make(chan struct{})}
	p.command = exec.Command(program, "-smt2", "-in", "-memory:"+strconv.Itoa(memoryLimit))
	if p.command.Err != nil {
		return nil, p.command.Err
	}
	tieToParent(p.command)
	if p.input, err = p.command.StdinPipe(); err != nil {
		return nil, err
	}
	if p.output, err = p.command.StdoutPipe(); err != nil {
		return nil, err
	}
	p.command.Stderr = p.command.Stdout
	p.replies = bufio.NewReader(p.output)
	started := make(chan error)
	go func() {
		// A child is tied to the thread that started it, so that thread must outlive it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := p.command.Start()
		started <- err
		if err == nil {
			<-p.reap
			p.command.Wait() // how it ended is in ProcessState
			close(p.reaped)
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return p, nil
}

// interrupt kills the process, and ends any read or write that waits for it.
func (p *process) interrupt() {
	kill(p.command.Process)
	p.input.Close()
	p.output.Close()
}

func (p *process) stop() {
	p.interrupt()
	close(p.reap)
	<-p.reaped
}

var errUnexpected = errors.New("printed something unexpected")

// exchange sends the commands and reads one reply. An echo marks the end of the
// output, so that nothing printed now can be taken for a later answer.
func (p *process) exchange(ctx context.Context, commands string, accept func(reply) bool) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	disarm := context.AfterFunc(ctx, p.interrupt)
	defer func() {
		if !disarm() {
			err = ctx.Err()
		}
	}()
	p.exchanges++
	end := "end" + strconv.Itoa(p.exchanges)
	if _, err := io.WriteString(p.input, commands+"\n(echo \""+end+"\")\n"); err != nil {
		return err
	}
	for _, expected := range []func(reply) bool{accept, func(r reply) bool { return r.atom == end }} {
		r, err := readReply(p.replies)
		if err != nil {
			return err
		}
		if !expected(r) {
			return fmt.Errorf("%w: %.200q", errUnexpected, r)
		}
	}
	return nil
}

// enter returns the commands that leave all but the first keep scopes, and open a new one.
func (p *process) enter(keep int) string {
	leave := p.scopes - keep
	p.scopes = keep + 1
	if leave == 0 {
		return "(push 1)\n"
	}
	return "(pop " + strconv.Itoa(leave) + ")\n(push 1)\n"
}
