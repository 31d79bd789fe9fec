package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// A breach is a command on input that passes a limit.
type breach struct {
	args    string
	files   map[string]string
	status  exitStatus
	message string // with N for the limit
}

// each joins n texts. In the format, %[1]d counts from 0, and %[2]d from 1.
func each(n int, format, between string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.NewReplacer("%[1]d", strconv.Itoa(i), "%[2]d", strconv.Itoa(i+1)).Replace(format)
	}
	return strings.Join(parts, between)
}

// breaches has an entry for each row of the tables of limits. It is given the limit that the row states.
func breaches() map[string]func(n int) breach {
	const names = "action a, b, pay(x: Int)\nfact p\nvar r: Real\n"
	repeat := strings.Repeat
	on := func(args, name, text, message string) breach {
		return breach{args + " " + name, map[string]string{name: text}, exitBadInput, message}
	}
	file := func(text, message string) breach { return on("check", "x.cl", names+text, message) }
	goal := func(text, message string) breach { return file("theorem t: "+text, message) }
	script := func(text, message string) breach {
		b := file(text, message)
		b.status = exitUndecided
		return b
	}
	clause := func(declarations, body, message string) breach {
		return on("duties", "x.cl", names+declarations+"\ncontract k { clause c: "+body+" }", message)
	}
	method := func(members, message string) breach {
		return breach{"check A.java", map[string]string{"A.java": "class A { " + members + " }"}, exitUndecided, message}
	}
	doubling := "define d0 := p\n" + each(19, "define d%[2]d := [a]d%[1]d and [b]d%[1]d", "\n")
	return map[string]func(int) breach{
		"size of a `.cl` or `.rcl` file": func(n int) breach { return file(repeat(" ", n<<20), "limit of N MiB") },
		"nesting in Java": func(n int) breach {
			return on("check", "A.java", "class A { void f() "+repeat("{", n+1)+repeat("}", n+2), "limit of N levels")
		},
		"cases of a Java method": func(n int) breach {
			return method("/*@ "+each(n+1, "ensures true;", " also ")+" @*/ void f() {}", "limit of N")
		},
		"statements of a Java method, with the bodies that it reads": func(n int) breach {
			return method("int x; private void g() {"+repeat("x = 1;", 200)+"} void f() {"+repeat("g();", n/200)+"}", "limit of N statements")
		},
		"imports in a chain": func(n int) breach {
			b := file(`import "0.cl"`, "limit of N files")
			for i := range n {
				b.files[fmt.Sprint(i, ".cl")] = fmt.Sprintf(`import "%d.cl"`, i+1)
			}
			return b
		},
		"nesting of components": func(n int) breach {
			return file("system s {\n"+each(n+1, "component c%[1]d {", "\n")+repeat("}", n+2), "limit of N")
		},
		"events in one step":                           func(n int) breach { return file("system s { on "+each(n+1, "a", " & ")+" }", "from 2 to N actions") },
		"imports in a circle":                          func(int) breach { return file(`import "x.cl"`, "files import each other") },
		"nesting of brackets and operators":            func(n int) breach { return goal(repeat("!", n+1)+"p", "limit of N") },
		"nesting of quantifiers and fixpoints":         func(n int) breach { return goal(each(n+1, "nu X%[1]d.", " ")+" p", "limit of N") },
		"symbols in one use of a define or a contract": func(int) breach { return goal("d19\n"+doubling, "limit of N symbols") },
		"levels in one use of a define or a contract": func(n int) breach {
			return goal("d(d(d(d(d(d(p))))))\ndefine d(A: Formula) := "+repeat("!", n/6+1)+"A", "N levels")
		},
		"declarations in a row that each use a later one": func(n int) breach {
			return file(each(n+1, "define d%[1]d := d%[2]d", "\n"), "more than N declarations")
		},
		"steps to multiply out `&` and `!` in one formula": func(int) breach { return goal("O(a"+repeat(" & (a + b)", 40)+")", "limit is N") },
		"the n of `within n steps`":                        func(n int) breach { return goal(fmt.Sprintf("O(a) within %d steps", n+1), "from 1 to N") },
		"`?x` and `_` in one action":                       func(n int) breach { return goal("["+each(n+1, "pay(_)", " . ")+"]p", "limit of N") },
		"actions in one `exclusive`": func(n int) breach {
			return file("action "+each(n+1, "g%[1]d", ", ")+"\nexclusive "+each(n+1, "g%[1]d", ", "), "more than N")
		},
		"updates of one variable, and alternatives in one term of history": func(n int) breach { return file("var v: Int = 0 "+each(n+1, "on pay(%[1]d) := 1", " "), "limit of N") },
		"digits in a number":                         func(n int) breach { return goal("r < "+repeat("9", n+1), "limit of N digits") },
		"digits of `round`, and the exponent of `^`": func(n int) breach { return goal(fmt.Sprintf("round(r, %d) = r", n+1), "at most N") },
		"symbols that `translate` prints": func(int) breach {
			return on("translate "+repeat("p<=>(", 30)+"q"+repeat(")", 30)+" --with", "x.cl", "", "more than N operators")
		},

		"nesting of steps": func(n int) breach { return goal("p proof "+repeat("try ", n+1)+"close qed", "limit of N") },
		"tactics and rules that one line applies": func(int) breach {
			return script("tactic t0 := try close\n"+each(20, "tactic t%[2]d := t%[1]d then t%[1]d", "\n")+"\ntheorem t: p or !p proof t20 qed", "N tactics")
		},
		"formulas in a goal": func(n int) breach {
			return script("theorem l: true\ntheorem t: p or !p proof repeat use l qed", "more than N formulas")
		},
		"depth of named tactics that call each other": func(int) breach {
			return script("tactic spin := try spin\ntheorem t: p or !p proof spin qed", "limit of N")
		},
		"size of a `.clproof` file": func(int) breach {
			return breach{"replay huge.clproof", nil, exitFalse, "limit of 1024 MiB"}
		},

		"states or transitions of an `.aut` file": func(n int) breach { return on("import", "x.aut", fmt.Sprintf("des (0,0,%d)", n+1), "at most N") },
		"size of a line of an `.aut` file":        func(n int) breach { return on("import", "x.aut", repeat(" ", n<<20+1), "longer than the limit") },

		"states of one clause": func(n int) breach {
			return clause("", each(4, fmt.Sprintf("[pay(%%[1]d)]O(pay(%%[1]d)) within %d steps", n/3), " and "), "limit of N")
		},
		"ways in which one step can leave the alternatives of a norm": func(int) breach {
			return clause("action "+each(13, "g%[1]d, h%[1]d", ", "), "O("+each(13, "g%[1]d . h%[1]d", " + ")+")", "limit of N")
		},
		"states written out for a contract with `overrides` in a formula": func(n int) breach {
			return goal(fmt.Sprintf("k => p\ncontract k { clause c: O(a) within %d steps clause d overrides c: always [b]F(a) }", n+1), "limit of N")
		},
		"size of an entry of a log": func(n int) breach {
			b := on("monitor x.cl", "log.csv", repeat("x", n<<20+1), "limit of N MiB")
			b.files["x.cl"] = names + "contract k { clause c: O(a) }"
			return b
		},
		"nesting of statements": func(n int) breach {
			return file("procedure f() {"+repeat(" if true {", n+1)+repeat("}", n+2), "limit of N")
		},
		"nesting in an `.rcl` file": func(n int) breach { return on("import", "x.rcl", repeat("(", n+1), "more than N") },
		"pairs of parties that an `.rcl` action stands for": func(int) breach {
			return on("import", "x.rcl", each(40, "{i%[1]d,i%[2]d}O(a);", "\n")+"\nO(a);", "more than N")
		},
	}
}

var limitRow = regexp.MustCompile(`(?m)^\| ([^|]+) \| ([\d,]+)(?: [MG]iB)? \|$`)

// TestEachStatedLimitIsEnforced passes each limit of docs/limits.md, and expects its figure in the refusal.
func TestEachStatedLimitIsEnforced(t *testing.T) {
	page, err := os.ReadFile("../../docs/limits.md")
	if err != nil {
		t.Fatal(err)
	}
	cases, rows := breaches(), limitRow.FindAllStringSubmatch(string(page), -1)
	if len(rows) != len(cases) {
		t.Errorf("the page states %d limits, and %d are tested", len(rows), len(cases))
	}
	for _, row := range rows {
		t.Run(row[1], func(t *testing.T) {
			t.Parallel()
			figure := strings.ReplaceAll(row[2], ",", "")
			n, _ := strconv.Atoi(figure)
			if cases[row[1]] == nil {
				t.Fatal("no case tests this limit")
			}
			b := cases[row[1]](n)
			dir := folderOf(t, b.files)
			if huge := filepath.Join(dir, "huge.clproof"); b.files == nil {
				if err := cmp.Or(os.WriteFile(huge, nil, 0o666), os.Truncate(huge, int64(n)<<30+1)); err != nil {
					t.Fatal(err)
				}
			}
			output, status := runIn(t, dir, strings.Fields(b.args)...)
			if want := strings.Replace(b.message, "N", figure, 1); status != b.status || !strings.Contains(output, want) {
				t.Errorf("want status %d and %q, got %d and\n%.600s", b.status, want, status, output)
			}
		})
	}
}

func TestReadingEndsInTime(t *testing.T) {
	t.Parallel()
	const layers = "action a\nvar x: Int\ndefine d0(A: Formula) := [a]A\n"
	text := layers + each(15, "define d%[2]d(A: Formula) := d%[1]d(d%[1]d(A))", "\n") + "\ntheorem t: " + each(10_000, "d15(x > %[1]d)", " and ")
	output, status := runIn(t, folderOf(t, map[string]string{"x.cl": text}), "check", "x.cl", "--timeout", "1ms")
	if status != exitUndecided || !strings.Contains(output, "out of time while reading") {
		t.Errorf("got status %d and\n%.600s", status, output)
	}
}

func TestAFileIsReadOnceByAnyPath(t *testing.T) {
	const layers = 40
	files := map[string]string{"x.cl": `import "l0.cl" import "link/l0.cl" theorem t: l39 => l39`}
	for i := range layers {
		below := fmt.Sprintf(`import "l%d.cl" import "r%[1]d.cl" `, i+1)
		if i == layers-1 {
			below = ""
		}
		files[fmt.Sprint("l", i, ".cl")], files[fmt.Sprint("r", i, ".cl")] = fmt.Sprint(below, "fact l", i), fmt.Sprint(below, "fact r", i)
	}
	dir := folderOf(t, files)
	if err := os.Symlink(".", filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	if output, status := runIn(t, dir, "check", "x.cl"); status != exitHolds {
		t.Errorf("got status %d and\n%.600s", status, output)
	}
}

func folderOf(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// runIn runs the program in a folder, and returns all that it prints.
func runIn(t *testing.T, dir string, args ...string) (string, exitStatus) {
	command := exec.CommandContext(t.Context(), "clprove", args...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if command.ProcessState == nil {
		t.Fatal(err)
	}
	return string(output), exitStatus(command.ProcessState.ExitCode())
}
