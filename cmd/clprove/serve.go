package main

import (
	"context"
	"errors"
	"fmt"
	"html"
	"os"
	"slices"
	"strings"

	"github.com/pkg/browser"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/ui/serve"
)

type serveCmd struct {
	File   string   `arg:"" help:"A .cl or .rcl file."`
	Log    []string `arg:"" optional:"" help:"A log to check against its contracts."`
	Port   uint16   `placeholder:"N" help:"The port on 127.0.0.1 (default: any that is free)."`
	NoOpen bool     `help:"Print the address, and do not open a browser."`
	workbenchFlags
	watchFlags
}

func (serveCmd) Help() string {
	return "The first line of output is the address. The pages follow each save of the file. Ctrl-C stops the server.\n\n" +
		"Examples:\n\n\tclprove serve examples/sale.cl\n\tclprove serve examples/agreements/meat_sale.cl examples/agreements/meat_sale.csv"
}

func (c *serveCmd) Run(ctx context.Context, term *terminal) error {
	if err := refuseJava(c.File); err != nil {
		return err
	}
	if slices.Contains(c.Log, "-") {
		return errors.New("the log is read again after each save, so it must be a file")
	}
	for _, path := range append([]string{c.File}, c.Log...) {
		if _, err := os.Stat(path); err != nil {
			return err
		}
	}
	server, err := serve.Listen(serve.Config{
		Path: c.File, Logs: c.Log, Settings: c.settings(), Port: c.Port, Options: c.options(),
		Watch: func(module *clprove.Module, withLogs bool) (w clprove.Watch, done func(), err error) {
			contracts, err := analysisFlags{Contract: c.Contract}.choose(module)
			if err == nil {
				w, err = c.watch(term, module, contracts)
			}
			if w.Warn, done = nil, func() {}; err == nil && withLogs {
				done, err = term.openLogs(&w.Log, c.Log...)
			}
			return w, done, err
		},
	})
	if err != nil {
		return err
	}
	fmt.Fprintln(term.stdout, server.Address())
	if !c.NoOpen {
		go openBrowser(term, server.Address())
	}
	return server.Serve(ctx)
}

// openBrowser goes by way of a private file, since other users of the machine can read a command's arguments.
func openBrowser(term *terminal, address string) {
	browser.Stdout = term.stderr
	if err := browser.OpenReader(strings.NewReader(`<meta http-equiv="refresh" content="0; url=` + html.EscapeString(address) + `">`)); err != nil {
		term.warnf("no browser could be opened, so open the address yourself: %v", err)
	}
}
