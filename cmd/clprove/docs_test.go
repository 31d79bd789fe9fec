package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	fencedBlock  = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	progressLine = regexp.MustCompile(`(?m)^working for .*\n`) // whether it appears depends on the machine
	fileHeading  = regexp.MustCompile(`\A// (\S+\.(?:r?cl|java))\n`)
)

func pages() []string {
	top, _ := filepath.Glob("../../docs/*.md")
	below, _ := filepath.Glob("../../docs/*/*.md")
	notes, _ := filepath.Glob("../../internal/*/*/README.md")
	return slices.Concat(top, below, notes, []string{"../../README.md", "../../sequent/README.md"})
}

// TestLinks follows each relative link of the manual to its file and its heading.
func TestLinks(t *testing.T) {
	link, heading := regexp.MustCompile(`\[[^]\n]+\]\(([\w./-]+\.\w+|\.\./[\w./-]+)?(?:#([\w-]+))?\)`), regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, page := range append(pages(), "../../CHANGELOG.md") {
		text, _ := os.ReadFile(page)
		for _, found := range link.FindAllStringSubmatch(fencedBlock.ReplaceAllString(string(text), ""), -1) {
			target := page
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(page), found[1])
			}
			_, err := os.Stat(target)
			linked, _ := os.ReadFile(target)
			if err != nil || found[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(string(linked), -1), func(h []string) bool {
				return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == found[2]
			}) {
				t.Errorf("%s: %s leads nowhere", page, found[0])
			}
		}
	}
}

// TestDocs runs each `$ command` of a page's console blocks, and compares all
// that it prints with the lines beneath it, where … stands for any text. The
// commands run beside copies of examples/ and proofs/, and of each block whose
// first line is a comment with a file's name. A clproof block goes beside the last of those.
func TestDocs(t *testing.T) {
	for _, page := range pages() {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			dir := t.TempDir()
			for _, folder := range []string{"examples", "proofs"} {
				if strings.Contains(string(text), " "+folder) {
					if err := os.CopyFS(filepath.Join(dir, folder), os.DirFS("../../"+folder)); err != nil && !os.IsNotExist(err) {
						t.Fatal(err)
					}
				}
			}
			var name string
			for _, block := range fencedBlock.FindAllStringSubmatch(string(text), -1) {
				switch heading := fileHeading.FindStringSubmatch(block[2]); {
				case heading != nil:
					name = filepath.Join(dir, heading[1])
					err = os.WriteFile(name, []byte(block[2]), 0o666)
				case block[1] == "clproof":
					err = os.WriteFile(name+"proof", []byte(block[2]), 0o666)
				case block[1] == "console":
					runExamples(t, dir, block[2])
				}
				if err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func runExamples(t *testing.T, dir, block string) {
	for _, example := range strings.Split("\n"+block, "\n$ ")[1:] {
		command, want, _ := strings.Cut(example, "\n")
		shell := exec.CommandContext(t.Context(), "sh", "-c", command)
		shell.Dir = dir
		got, _ := shell.CombinedOutput() // a refuted goal exits with 1
		got = progressLine.ReplaceAll(got, nil)
		pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(want)), "…", "(?s:.*)")
		if !regexp.MustCompile(`\A` + pattern + `\z`).MatchString(strings.TrimSpace(string(got))) {
			t.Errorf("$ %s\nprints\n%s\nbut the page says\n%s", command, got, want)
		}
	}
}
