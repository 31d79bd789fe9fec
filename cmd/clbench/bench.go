package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const rowFormat = "%-44s %10s %10s %9s  %s\n"

// A bench is one benchmark under way. After its first error it does nothing more.
type bench struct {
	*options
	name, dir string
	err       error
}

// A job is a command to time.
type job struct {
	label string // added to the benchmark's name
	args  []string
	stdin string   // a file's path, or ""
	env   []string // added to the environment
	exit  int      // the status that clprove must give; a peer's is not checked
	says  string   // what a peer must print, so that a refusal is not timed as an answer
}

// A measurement is the cost of one whole process.
type measurement struct {
	wall, cpu time.Duration
	peak      int64 // bytes
}

// file writes an input, and returns its path.
func (b *bench) file(name string, write func(w io.Writer)) string {
	path := filepath.Join(b.dir, name)
	file, err := os.Create(path)
	if err == nil {
		buffered := bufio.NewWriter(file)
		write(buffered)
		err = errors.Join(buffered.Flush(), file.Close())
	}
	b.err = cmp.Or(b.err, err)
	return path
}

// clprove times a job and prints its row.
func (b *bench) clprove(j job) measurement {
	if b.err != nil {
		return measurement{}
	}
	m, err := b.median(b.Clprove, j, true)
	b.err = err
	if err == nil {
		b.row(j.label, m, "")
	}
	return m
}

// peer times another tool, if its path was given, and prints how it compares with ours.
func (b *bench) peer(name string, j job, ours measurement) {
	program := b.Peer[name]
	if program == "" || b.err != nil {
		return
	}
	m, err := b.median(program, j, false)
	over := ""
	if errors.Is(err, context.DeadlineExceeded) {
		over, err = "stopped; over ", nil
	}
	b.err = err
	if err == nil {
		b.row(strings.TrimSpace(j.label+" "+name), m, fmt.Sprintf("%s%.1f× our time", over, m.wall.Seconds()/ours.wall.Seconds()))
	}
}

// notef prints a figure that is derived from the rows above it.
func (b *bench) notef(format string, args ...any) {
	if b.err == nil {
		fmt.Printf("  "+format+"\n", args...)
	}
}

func (b *bench) row(label string, m measurement, remark string) {
	milliseconds := func(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }
	fmt.Printf(rowFormat, strings.TrimSpace(b.name+" "+label), milliseconds(m.wall), milliseconds(m.cpu), fmt.Sprintf("%d MiB", m.peak>>20), remark)
}

func (b *bench) median(program string, j job, checkExit bool) (measurement, error) {
	runs := make([]measurement, max(b.Runs, 1))
	for i := range runs {
		var err error
		if runs[i], err = b.once(program, j, checkExit); err != nil {
			return runs[i], err
		}
	}
	slices.SortFunc(runs, func(m, n measurement) int { return cmp.Compare(m.wall, n.wall) })
	return runs[len(runs)/2], nil
}

func (b *bench) once(program string, j job, checkExit bool) (measurement, error) {
	ctx, cancel := context.WithTimeout(context.Background(), b.Timeout)
	defer cancel()
	var complaints, answer strings.Builder
	cmd := exec.CommandContext(ctx, program, j.args...)
	cmd.Env = append(os.Environ(), j.env...)
	cmd.Stderr = &complaints
	cmd.WaitDelay = time.Second
	if j.says != "" {
		cmd.Stdout = &answer
	}
	if j.stdin != "" {
		input, err := os.Open(j.stdin)
		if err != nil {
			return measurement{}, err
		}
		defer input.Close()
		cmd.Stdin = input
	}
	start := time.Now()
	err := cmd.Run()
	state := cmd.ProcessState
	if state == nil {
		return measurement{}, err
	}
	m := measurement{time.Since(start), state.UserTime() + state.SystemTime(), peakMemory(state)}
	if ctx.Err() == nil && checkExit && state.ExitCode() != j.exit {
		return m, fmt.Errorf("%v gave exit status %d, not %d\n%s", j.args, state.ExitCode(), j.exit, &complaints)
	}
	if ctx.Err() == nil && !strings.Contains(answer.String()+complaints.String(), j.says) {
		return m, fmt.Errorf("%s did not say %q\n%s", program, j.says, &complaints)
	}
	return m, ctx.Err()
}
