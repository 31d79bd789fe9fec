// Package chromium drives a headless browser for the tests of pages.
package chromium

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// A Tab is a tab of headless Chromium, driven by the DevTools protocol over a pipe.
type Tab struct {
	testing.TB
	in       *os.File
	out      *bufio.Reader
	session  string
	calls    int
	Events   map[string]int // how many of each kind it has reported
	Requests []string
}

// Launch starts a browser that ends with the test.
func Launch(t testing.TB) *Tab {
	theirIn, in, err := os.Pipe()
	must(t, err)
	out, theirOut, err := os.Pipe()
	must(t, err)
	must(t, out.SetDeadline(time.Now().Add(5*time.Minute)))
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
	b := &Tab{TB: t, in: in, out: bufio.NewReader(out), Events: map[string]int{}}
	target := b.Call("Target.createTarget", `{"url": "about:blank"}`).TargetID
	b.session = b.Call("Target.attachToTarget", `{"targetId": %q, "flatten": true}`, target).SessionID
	for _, domain := range []string{"Page", "Network", "Log"} {
		b.Call(domain+".enable", "{}")
	}
	return b
}

type message struct {
	ID     int
	Method string
	Params struct{ Request struct{ URL string } }
	Result Reply
	Error  json.RawMessage
}

// A Reply has those fields of the protocol's replies that tests read.
type Reply struct {
	TargetID, SessionID string
	Data                []byte
	Result              struct{ Value json.RawMessage }
	ExceptionDetails    json.RawMessage
}

func (b *Tab) receive() (m message) {
	text, err := b.out.ReadBytes(0)
	must(b.TB, err)
	must(b.TB, json.Unmarshal(text[:len(text)-1], &m))
	if b.Events[m.Method]++; m.Method == "Network.requestWillBeSent" {
		b.Requests = append(b.Requests, m.Params.Request.URL)
	}
	return m
}

// Call sends a command, whose parameters are a format of JSON, and waits for its reply.
func (b *Tab) Call(method, params string, args ...any) Reply {
	b.Helper()
	b.calls++
	_, err := fmt.Fprintf(b.in, `{"id": %d, "sessionId": %q, "method": %q, "params": %s}`+"\x00", b.calls, b.session, method, fmt.Sprintf(params, args...))
	must(b.TB, err)
	for {
		if m := b.receive(); m.Error != nil || m.Result.ExceptionDetails != nil {
			b.Fatalf("%s: %s%s", method, m.Error, m.Result.ExceptionDetails)
		} else if m.ID == b.calls {
			return m.Result
		}
	}
}

// Evaluate returns the value of a script as JSON. The script may select elements with one and all.
func (b *Tab) Evaluate(script string) string {
	b.Helper()
	const prelude = "var one = s => document.querySelector(s), all = s => [...document.querySelectorAll(s)];"
	return string(b.Call("Runtime.evaluate", `{"expression": %q, "returnByValue": true}`, prelude+script).Result.Value)
}

// Expect fails the test unless a script has a value.
func (b *Tab) Expect(script, want string) {
	b.Helper()
	if got := b.Evaluate(script); got != want {
		b.Errorf("%s is %s, want %s", script, got, want)
	}
}

// Click presses the mouse on the middle of an element.
func (b *Tab) Click(selector string) {
	b.Helper()
	var at [2]float64
	script := `var e = one(%q); e.scrollIntoView({block: "center"}); var r = e.getBoundingClientRect(); [r.x + r.width/2, r.y + r.height/2]`
	must(b.TB, json.Unmarshal([]byte(b.Evaluate(fmt.Sprintf(script, selector))), &at))
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		b.Call("Input.dispatchMouseEvent", `{"type": %q, "x": %g, "y": %g, "button": "left", "clickCount": 1}`, kind, at[0], at[1])
	}
}

// Press moves the focus to an element with the Tab key, and presses Enter there.
func (b *Tab) Press(selector string) {
	b.Helper()
	key := func(name string, code int, text string) {
		b.Call("Input.dispatchKeyEvent", `{"type": "keyDown", "key": %q, "windowsVirtualKeyCode": %d, "text": %q}`, name, code, text)
		b.Call("Input.dispatchKeyEvent", `{"type": "keyUp", "key": %q, "windowsVirtualKeyCode": %d}`, name, code)
	}
	for presses := 0; b.Evaluate(fmt.Sprintf(`document.activeElement == one(%q)`, selector)) != "true"; presses++ {
		if key("Tab", 9, ""); presses > 300 {
			b.Fatalf("the keyboard does not reach %s", selector)
		}
	}
	key("Enter", 13, "\r")
}

// Await waits until a script is true.
func (b *Tab) Await(script string) {
	b.Helper()
	for end := time.Now().Add(time.Minute); b.Evaluate("Boolean("+script+")") != "true"; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(end) {
			b.Fatalf("%s does not come true on the page\n%s", script, b.Evaluate("document.body.innerText"))
		}
	}
}

// Open loads a page.
func (b *Tab) Open(address string) {
	b.Call("Page.navigate", `{"url": %q}`, address)
	b.Await(`location.protocol != "about:" && document.readyState == "complete"`)
}

// Emulate gives the window a width, and the user a preference for light or dark.
func (b *Tab) Emulate(width int, scheme string) {
	b.Call("Emulation.setDeviceMetricsOverride", `{"width": %d, "height": 800, "deviceScaleFactor": 1, "mobile": false}`, width)
	b.Call("Emulation.setEmulatedMedia", `{"features": [{"name": "prefers-color-scheme", "value": %q}]}`, scheme)
}

// Screenshot writes a picture of the page into the folder that SCREENSHOTS names, if it is set.
func (b *Tab) Screenshot(name string) {
	if folder := os.Getenv("SCREENSHOTS"); folder != "" {
		picture := b.Call("Page.captureScreenshot", `{"captureBeyondViewport": true}`).Data
		must(b.TB, os.WriteFile(filepath.Join(folder, name+".png"), picture, 0o666))
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
