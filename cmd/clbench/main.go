// Clbench times the clprove binary, as a whole process, on inputs that it generates.
//
//	clbench [--peer NAME=PATH]… [PATTERN]
//
// A benchmark that has a peer also times the peer, if its path is given.
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/alecthomas/kong"
)

// A benchmark writes its input with [bench.file] and times commands on it with [bench.clprove].
type benchmark struct {
	name string
	run  func(*bench)
}

func benchmarks() []benchmark {
	return slices.Concat(
		commandBenchmarks(),
		searchBenchmarks(),
		dataBenchmarks(),
		assistantBenchmarks(),
		modelBenchmarks(),
		contractBenchmarks(),
		monitorBenchmarks(),
	)
}

type options struct {
	Pattern string            `arg:"" optional:"" help:"Run only the benchmarks whose names match this regular expression."`
	Clprove string            `default:"bin/clprove" help:"The binary to time."`
	Peer    map[string]string `placeholder:"NAME=PATH" help:"Another tool to time on the same inputs."`
	Goals   []string          `placeholder:"GLOB" help:"Files of one claim each, for the benchmarks named goals and replay-files."`
	Runs    int               `default:"3" help:"Runs of each command; the median is reported."`
	Timeout time.Duration     `default:"60s" help:"Time allowed for each run."`
	Keep    string            `placeholder:"DIR" help:"Write the inputs to this folder, and keep them."`
	List    bool              `help:"List the benchmarks."`
}

func main() {
	var o options
	parsed := kong.Parse(&o, kong.Description("Time clprove on generated inputs."))
	parsed.FatalIfErrorf(o.run())
}

func (o *options) run() error {
	pattern, err := regexp.Compile(o.Pattern)
	if err != nil {
		return err
	}
	chosen := slices.DeleteFunc(benchmarks(), func(b benchmark) bool { return !pattern.MatchString(b.name) })
	if len(chosen) == 0 {
		return fmt.Errorf("no benchmark matches %q", o.Pattern)
	}
	if o.List {
		for _, b := range chosen {
			fmt.Println(b.name)
		}
		return nil
	}
	root := o.Keep
	if root == "" {
		if root, err = os.MkdirTemp("", "clbench"); err != nil {
			return err
		}
		defer os.RemoveAll(root)
	}
	fmt.Printf(rowFormat, "benchmark", "wall", "CPU", "memory", "")
	failed := 0
	for _, each := range chosen {
		b := &bench{options: o, name: each.name, dir: filepath.Join(root, each.name)}
		b.err = os.MkdirAll(b.dir, 0o777)
		if b.err == nil {
			each.run(b)
		}
		if b.err != nil {
			failed++
			fmt.Printf("%s: %v\n", each.name, b.err)
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d benchmarks failed", failed, len(chosen))
	}
	return nil
}
