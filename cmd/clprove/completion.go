package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/alecthomas/kong"
)

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"One of: ${enum}."`
}

func (completionCmd) Help() string {
	return `Examples, each for the shell's start-up file:

	eval "$(clprove completion bash)"
	eval "$(clprove completion zsh)"
	clprove completion fish | source`
}

func (c *completionCmd) Run(term *terminal) error {
	return term.print(func(w io.Writer) {
		commands := kong.Must(&commandLine{}).Model.Leaves(true)
		switch c.Shell {
		case "fish":
			fishCompletion(w, commands)
		case "zsh":
			fmt.Fprintln(w, "autoload -U +X compinit bashcompinit\n(( $+functions[compdef] )) || compinit\nbashcompinit")
			fallthrough
		default:
			bashCompletion(w, commands)
		}
	})
}

// bashCompletion completes commands and flags, and leaves the rest to the shell's completion of files.
func bashCompletion(w io.Writer, commands []*kong.Node) {
	var names []string
	var cases strings.Builder
	for _, command := range commands {
		var flags []string
		for _, group := range command.AllFlags(true) {
			for _, flag := range group {
				flags = append(flags, "--"+flag.Name)
			}
		}
		names = append(names, command.Name)
		fmt.Fprintf(&cases, "    *:%s:-*) choices='%s' ;;\n", command.Name, strings.Join(flags, " "))
	}
	fmt.Fprintf(w, `_clprove() {
  local choices='' typed="${COMP_WORDS[COMP_CWORD]}"
  case "$COMP_CWORD:${COMP_WORDS[1]}:$typed" in
    1:*) choices='%s' ;;
%s  esac
  COMPREPLY=($(compgen -W "$choices" -- "$typed"))
}
complete -o default -F _clprove clprove
`, strings.Join(names, " "), &cases)
}

func fishCompletion(w io.Writer, commands []*kong.Node) {
	escape := strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace
	for _, command := range commands {
		fmt.Fprintf(w, "complete -c clprove -n __fish_use_subcommand -f -a %s -d '%s'\n", command.Name, escape(command.Help))
		for _, group := range command.AllFlags(true) {
			for _, flag := range group {
				fmt.Fprintf(w, "complete -c clprove -n '__fish_seen_subcommand_from %s' -l %s -d '%s'\n",
					command.Name, flag.Name, escape(flag.Help))
			}
		}
	}
}
