//go:build browser

package report

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A browser is a tab of headless Chromium, driven by the DevTools protocol over a pipe.
type browser struct {
	*testing.T
	in       *os.File
	out      *bufio.Reader
	session  string
	calls    int
	events   map[string]int
	requests []string
}

func launch(t *testing.T) *browser {
	theirIn, in, err := os.Pipe()
	must(t, err)
	out, theirOut, err := os.Pipe()
	must(t, err)
	must(t, out.SetDeadline(time.Now().Add(2*time.Minute)))
	profile, err := os.MkdirTemp("", "chromium")
	must(t, err)
	chromium := exec.Command(cmp.Or(os.Getenv("CHROMIUM"), "chromium"), "--headless", "--remote-debugging-pipe", "--user-data-dir="+profile,
		"--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync")
	if os.Geteuid() == 0 {
		chromium.Args = append(chromium.Args, "--no-sandbox") // it does not start as root otherwise
	}
	chromium.ExtraFiles = []*os.File{theirIn, theirOut}
	must(t, chromium.Start())
	theirIn.Close()
	theirOut.Close()
	t.Cleanup(func() {
		in.Close() // which tells it to quit
		defer time.AfterFunc(10*time.Second, func() { chromium.Process.Kill() }).Stop()
		chromium.Wait()
		os.RemoveAll(profile)
	})
	b := &browser{T: t, in: in, out: bufio.NewReader(out), events: map[string]int{}}
	target := b.call("Target.createTarget", `{"url": "about:blank"}`).TargetID
	b.session = b.call("Target.attachToTarget", `{"targetId": %q, "flatten": true}`, target).SessionID
	for _, domain := range []string{"Page", "Network", "Log"} {
		b.call(domain+".enable", "{}")
	}
	return b
}

type message struct {
	ID     int
	Method string
	Params struct{ Request struct{ URL string } }
	Result reply
	Error  json.RawMessage
}

type reply struct {
	TargetID, SessionID string
	Data                []byte
	Result              struct{ Value json.RawMessage }
	ExceptionDetails    json.RawMessage
}

func (b *browser) receive() (m message) {
	text, err := b.out.ReadBytes(0)
	must(b.T, err)
	must(b.T, json.Unmarshal(text[:len(text)-1], &m))
	if b.events[m.Method]++; m.Method == "Network.requestWillBeSent" {
		b.requests = append(b.requests, m.Params.Request.URL)
	}
	return m
}

func (b *browser) call(method, params string, args ...any) reply {
	b.Helper()
	b.calls++
	_, err := fmt.Fprintf(b.in, `{"id": %d, "sessionId": %q, "method": %q, "params": %s}`+"\x00", b.calls, b.session, method, fmt.Sprintf(params, args...))
	must(b.T, err)
	for {
		if m := b.receive(); m.Error != nil || m.Result.ExceptionDetails != nil {
			b.Fatalf("%s: %s%s", method, m.Error, m.Result.ExceptionDetails)
		} else if m.ID == b.calls {
			return m.Result
		}
	}
}

func (b *browser) evaluate(script string) string {
	b.Helper()
	const prelude = "var one = s => document.querySelector(s), all = s => [...document.querySelectorAll(s)];"
	return string(b.call("Runtime.evaluate", `{"expression": %q, "returnByValue": true}`, prelude+script).Result.Value)
}

func (b *browser) expect(script, want string) {
	b.Helper()
	if got := b.evaluate(script); got != want {
		b.Errorf("%s is %s, want %s", script, got, want)
	}
}

func (b *browser) click(selector string) {
	b.Helper()
	var at [2]float64
	script := `var e = one(%q); e.scrollIntoView({block: "center"}); var r = e.getBoundingClientRect(); [r.x + r.width/2, r.y + r.height/2]`
	must(b.T, json.Unmarshal([]byte(b.evaluate(fmt.Sprintf(script, selector))), &at))
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", `{"type": %q, "x": %g, "y": %g, "button": "left", "clickCount": 1}`, kind, at[0], at[1])
	}
}

func TestBrowser(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shop.html")
	must(t, os.WriteFile(path, []byte(shopPage(t)), 0o666))
	b := launch(t)
	resize := func(width int) {
		b.call("Emulation.setDeviceMetricsOverride", `{"width": %d, "height": 800, "deviceScaleFactor": 1, "mobile": false}`, width)
	}
	resize(1200)
	b.call("Page.navigate", `{"url": %q}`, "file://"+path)
	for b.evaluate(`location.protocol + document.readyState`) != `"file:complete"` {
		time.Sleep(20 * time.Millisecond)
	}

	// Users' text is text.
	b.expect(fmt.Sprintf(`document.title == %q && one("h1").textContent == document.title`, title), "true")
	b.expect(`all("script, img, b").length`, "0")
	b.expect(`one("#contract-1-clause-2 .prose").textContent.startsWith("<img src=x")`, "true")

	// The layout holds.
	b.expect(`all(".clause").every(c => c.firstElementChild.getBoundingClientRect().right <= c.lastElementChild.getBoundingClientRect().left + 1)`, "true")
	b.expect(`all("a").filter(a => !document.getElementById(a.getAttribute("href").slice(1))).length`, "0")
	b.expect(`all(".picture").length`, "5")
	b.evaluate(`all(".witness").forEach(w => w.open = true)`)
	b.expect(`all(".picture text").filter(t => { var a = t.getBBox(), r = t.parentNode.firstElementChild.getBBox();
		return a.width == 0 || a.x + a.width > r.x + r.width + 1 || a.y + a.height > r.y + r.height + 1 }).map(t => t.textContent)`, "[]")

	// A proof folds, and so does each of its branches.
	const visibleSteps = `all("#claim-7 .step").filter(s => s.checkVisibility()).length`
	b.expect(visibleSteps, "0")
	b.click("#claim-7 .proof > summary")
	b.expect(visibleSteps, "7")
	b.click("#claim-7 .branches summary")
	b.expect(visibleSteps, "6")

	// The timeline is in order, and a mark leads to its violation.
	b.expect(`var x = n => one('[href="#violation-' + n + '"] circle').cx.baseVal.value; [all(".mark").length, x(1) < x(2), x(2) < x(3), x(3) == x(4), x(4) < x(5)]`, "[5,true,true,true,true]")
	b.click(".mark.good circle")
	b.expect(`one(":target .badge").textContent`, `"repaired"`)

	const isLight = `getComputedStyle(one(".card")).backgroundColor.match(/\d+/)[0] > 128`
	for scheme, want := range map[string]string{"light": "true", "dark": "false"} {
		b.call("Emulation.setEmulatedMedia", `{"features": [{"name": "prefers-color-scheme", "value": %q}]}`, scheme)
		b.expect(isLight, want)
	}
	resize(380)
	b.expect(`document.documentElement.scrollWidth <= innerWidth`, "true")

	// Paper is light, and has what is folded on the screen.
	b.call("Emulation.setEmulatedMedia", `{"media": "print", "features": [{"name": "prefers-color-scheme", "value": "dark"}]}`)
	b.expect(isLight, "true")
	b.expect(`all(".step").every(s => s.checkVisibility())`, "true")
	if pdf := b.call("Page.printToPDF", "{}").Data; !strings.HasPrefix(string(pdf), "%PDF") {
		t.Error("the page does not print")
	}

	if len(b.requests) != 1 || b.events["Log.entryAdded"]+b.events["Page.javascriptDialogOpening"] > 0 {
		t.Errorf("the page fetches %v, with the events %v", b.requests, b.events)
	}
}
