// Clprove proves, refutes and analyses claims about contracts in the logic CL.
// Run `clprove --help` for its commands; docs/tools/commands.md describes them.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/clprove/clprove/internal/base/memory"
	"github.com/clprove/clprove/internal/engine/load"
	"github.com/clprove/clprove/internal/trusted/bailout"
	"github.com/clprove/clprove/internal/trusted/calendar"
	"github.com/clprove/clprove/internal/trusted/java"
)

// commandLine is the table of commands. A command is a struct of flags with the method
//
//	Run(ctx context.Context, term *terminal) error
//
// which returns an [exitStatus], nil for exitHolds, or an error that describes
// bad input. Its method Help gives the examples that --help shows.
type commandLine struct {
	proofCommands
	workbenchCommands
	modelCommands
	contractCommands
	monitorCommands
	toolCommands
	programCommands
	globalFlags
}

// toolCommands are the commands that help to write and to read files.
type toolCommands struct {
	Fmt     fmtCmd     `cmd:"" group:"Tools" help:"Lay out .cl files."`
	Report  reportCmd  `cmd:"" group:"Tools" help:"Write one HTML page on a file: clauses, verdicts, proofs, conflicts and violations."`
	Explain explainCmd `cmd:"" group:"Tools" help:"Read each clause back in English, from its formula alone."`
	Serve   serveCmd   `cmd:"" group:"Tools" help:"Open the workbench in a browser: try a contract, prove by pointing, see systems."`
	Lsp     lspCmd     `cmd:"" group:"Tools" help:"Serve an editor: errors, verdicts and open goals as you type."`
}

// globalFlags apply to every command.
type globalFlags struct {
	Zone     string        `placeholder:"ZONE" help:"The time zone, such as Europe/Oslo, of a file whose calendar names none, and so of the times in its log (default: UTC)."`
	Integers java.Integers `placeholder:"KIND" help:"In Java code an overflow is a fault (checked, the default), wraps around (wrap), or cannot happen (math)."`
	Memory   uint32        `env:"CLPROVE_MEMORY" placeholder:"MIB" help:"Memory allowed, in MiB (default: what the machine, the container and ulimit allow)."`
}

// interruptGrace is how long a command has, after Ctrl-C, to report what it
// has settled. It is then stopped, so that the user waits under a second.
const interruptGrace = 900 * time.Millisecond

// briefRun is how long a command about one formula runs before it listens for Ctrl-C.
// Most have ended by then, and the threads that listen would add a tenth to their time.
const briefRun = 10 * time.Millisecond

// An interactive command deals with Ctrl-C itself, and outlives it.
type interactive interface{ handlesInterrupts() }

func main() {
	os.Exit(int(run(os.Args[1:], newTerminal(os.Stdin, os.Stdout, os.Stderr))))
}

func run(args []string, term *terminal) (status exitStatus) {
	defer bailout.Contain(func(fault error) {
		term.warnf("nothing is decided: %v", fault)
		status = exitUndecided
	})
	defer bailout.CatchValue(&status) // from kong, after --help
	if len(args) == 0 {
		return run([]string{"--help"}, term).and(exitBadInput)
	}
	var line commandLine
	parser := line.parser(args[0],
		kong.Name("clprove"),
		kong.Description("A proof assistant for CL, the logic of obligations, permissions and prohibitions."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Writers(term.stdout, term.stderr),
		kong.Exit(func(code int) { panic(exitStatus(code)) }))
	parsed, err := parser.Parse(withFormulaLast(args))
	if err != nil {
		return term.report(usageError(err))
	}
	if line.Zone != "" {
		if term.zone, err = calendar.LoadZone(line.Zone); err != nil {
			return term.report(fmt.Errorf("--zone: %w", err))
		}
	}
	load.DefaultZone.Store(term.zone)
	load.Integers.Store(&line.Integers)
	ctx := memory.Watch(context.Background(), uint64(line.Memory)<<20, func(stopped bool) {
		if !stopped {
			term.complain("clprove: out of memory")
			os.Exit(int(exitUndecided))
		}
		term.warnf("memory is running out, so the claim that has run longest is given up")
	})
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	switch parsed.Selected().Target.Addr().Interface().(type) {
	case interactive:
	case *proveCmd, *translateCmd, *versionCmd:
		defer time.AfterFunc(briefRun, func() { onInterrupt(term, cancel) }).Stop()
	default:
		onInterrupt(term, cancel)
	}
	parsed.BindTo(ctx, (*context.Context)(nil))
	return term.report(parsed.Run(term))
}

// parser returns a parser that fills in the table. If the first argument names a
// command it knows that one only, since learning all of them takes longer than a small proof.
func (line *commandLine) parser(first string, options ...kong.Option) *kong.Kong {
	table := reflect.ValueOf(line).Elem()
	for _, field := range reflect.VisibleFields(table.Type()) {
		if _, isCommand := field.Tag.Lookup("cmd"); isCommand && strings.ToLower(field.Name) == first {
			command := kong.DynamicCommand(first, field.Tag.Get("help"), "", table.FieldByIndex(field.Index).Addr().Interface())
			return kong.Must(&line.globalFlags, append(options, command)...)
		}
	}
	return kong.Must(line, options...)
}

// withFormulaLast puts a formula that starts with a minus after --, where it is not taken for a flag.
func withFormulaLast(args []string) []string {
	i := slices.IndexFunc(args, func(arg string) bool {
		return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.ContainsAny(arg, "<=>≤≥≠")
	})
	if i < 0 || slices.Contains(args, "--") || !slices.Contains([]string{"prove", "translate", "mc"}, args[0]) {
		return args
	}
	return slices.Concat(args[:i], args[i+1:], []string{"--", args[i]})
}

// usageError adds to a complaint about the arguments where to read about them.
func usageError(err error) error {
	command := "clprove"
	if wrong, ok := errors.AsType[*kong.ParseError](err); ok && wrong.Context != nil && wrong.Context.Selected() != nil {
		command += " " + wrong.Context.Selected().Name
	}
	return fmt.Errorf("%w\nRun `%s --help` for its usage.", err, command) //lint:ignore ST1005 it is shown as it stands
}

// onInterrupt has Ctrl-C cancel the command, and end the process if that is not enough.
func onInterrupt(term *terminal, cancel func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		cancel()
		time.Sleep(interruptGrace)
		os.Exit(int(term.report(context.Canceled)))
	}()
}
