//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

// A keyboard types at a REPL on a real terminal.
type keyboard struct {
	*testing.T
	terminal *os.File
	screen   chan string
	unread   string
}

func startRepl(t *testing.T, home string, args ...string) (*keyboard, *exec.Cmd) {
	cmd := exec.CommandContext(t.Context(), "clprove", append([]string{"repl"}, args...)...)
	cmd.Env = append(os.Environ(), "TERM=xterm", "NO_COLOR=1", "HOME="+home, "XDG_CACHE_HOME="+home)
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 120})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { terminal.Close() })
	k := &keyboard{T: t, terminal: terminal, screen: make(chan string, 1000)}
	go func() {
		defer close(k.screen)
		for buffer := make([]byte, 4096); ; {
			n, err := terminal.Read(buffer)
			if err != nil {
				return
			}
			k.screen <- string(buffer[:n])
		}
	}()
	k.press("", "Ctrl-D leaves", "> ")
	return k, cmd
}

// press types keys, and waits for each of the texts in turn.
func (k *keyboard) press(keys string, texts ...string) {
	k.Helper()
	k.terminal.WriteString(keys)
	for _, text := range texts {
		for !strings.Contains(k.unread, text) {
			select {
			case more, open := <-k.screen:
				if k.unread += more; !open {
					k.Fatalf("after %q the REPL ended without %q:\n%s", keys, text, k.unread)
				}
			case <-time.After(time.Minute):
				k.Fatalf("after %q there is no %q:\n%s", keys, text, k.unread)
			}
		}
		_, k.unread, _ = strings.Cut(k.unread, text)
	}
}

func TestReplOnATerminal(t *testing.T) {
	t.Parallel()
	const up, interrupt, end, prompt = "\x1b[A", "\x03", "\x04", "\n> "
	home := t.TempDir()
	path, text := filepath.Join(home, "a.cl"), "action a\ntheorem may: O(a) => P(a)\n"
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	k, cmd := startRepl(t, home, path)
	k.press("open m\t\r", "goal: O(a) => P(a)", prompt)
	k.press("intr\t duty\r", "duty: O(a)", prompt)
	k.press("undo\r", "goal: O(a) => P(a)", prompt)
	k.press(up+up+"\r", "duty: O(a)", prompt)
	k.press("nonsense", "nonsense")
	k.press(interrupt, "^C", prompt)
	k.press("close\r", "no formula stands on both sides", prompt)
	k.press("apply obliged_perm\t\r", "goal: O(a)", prompt)
	k.press("close\r", "proved", prompt)
	k.press(end, "not saved", prompt)
	k.press("save\r", "saved may", prompt)
	k.press(end)
	if err := cmd.Wait(); err != nil {
		t.Fatal(err)
	}
	if saved, _ := os.ReadFile(path); string(saved) != text+"proof\n  intro duty\n  apply obliged_permitted\n  close\nqed\n" {
		t.Errorf("the file holds\n%s", saved)
	}

	k, cmd = startRepl(t, home, path)
	k.press(up, "save") // from the history of the first session
	k.press(interrupt, prompt)
	// The signal must not end the session. It may be noticed late, and would then stop a step, so no step follows it.
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	k.press("quit", "quit")
	k.press("\r")
	if err := cmd.Wait(); err != nil {
		t.Fatal(err)
	}
}

func TestALongLineCostsNoHistory(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	for _, folder := range []string{"clprove", "Library/Caches/clprove"} {
		os.MkdirAll(filepath.Join(home, folder), 0o700)
		os.WriteFile(filepath.Join(home, folder, "history"), []byte(strings.Repeat("x", 5000)+"\nthe last line\n"), 0o600)
	}
	k, cmd := startRepl(t, home)
	k.press("\x1b[A", "the last line")
	cmd.Process.Kill()
	cmd.Wait()
}
