package page

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// patience bounds the wait for any one message, so that a browser that hangs fails the test.
const patience = 2 * time.Minute

// A browser is headless Chromium, driven by the DevTools protocol over a pair of pipes. It opens no port.
type browser struct {
	t        *testing.T
	commands *os.File
	replies  *os.File
	reader   *bufio.Reader
	lastID   int
	session  string // of its one tab
	// events are those since the last page was opened.
	events []message
}

type message struct {
	ID        int             `json:"id,omitempty"`
	SessionID string          `json:"sessionId,omitempty"`
	Method    string          `json:"method,omitempty"`
	Params    json.RawMessage `json:"params,omitempty"`
	Result    json.RawMessage `json:"result,omitempty"`
	Error     json.RawMessage `json:"error,omitempty"`
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func chromiumFlags(profile string) []string {
	flags := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND",
		"--remote-debugging-pipe", "--user-data-dir=" + profile,
	}
	if os.Geteuid() == 0 { // Chromium does not start as root with its sandbox
		flags = append(flags, "--no-sandbox")
	}
	return flags
}

func newBrowser(t *testing.T) *browser {
	t.Helper()
	program, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	if err != nil {
		t.Fatalf("%v; install Chromium, or set CHROMIUM to its path", err)
	}
	itsInput, commands, err := os.Pipe()
	check(t, err)
	replies, itsOutput, err := os.Pipe()
	check(t, err)
	process := exec.Command(program, chromiumFlags(t.TempDir())...)
	process.ExtraFiles = []*os.File{itsInput, itsOutput}
	// Wait then also waits for the browser's children, which share this stream and write to the profile.
	var log strings.Builder
	process.Stderr, process.WaitDelay = &log, 10*time.Second
	check(t, process.Start())
	check(t, cmp.Or(itsInput.Close(), itsOutput.Close()))
	t.Cleanup(func() {
		_ = commands.Close() // which ends the browser
		watchdog := time.AfterFunc(patience, func() { _ = process.Process.Kill() })
		defer watchdog.Stop()
		if err := cmp.Or(process.Wait(), replies.Close()); err != nil {
			t.Logf("Chromium: %v\n%s", err, &log)
		}
	})

	b := &browser{t: t, commands: commands, replies: replies, reader: bufio.NewReader(replies)}
	tab := decode[struct{ TargetID string }](t, b.call("Target.createTarget", `{"url":"about:blank"}`))
	attached := b.call("Target.attachToTarget", fmt.Sprintf(`{"targetId":%q,"flatten":true}`, tab.TargetID))
	b.session = decode[struct{ SessionID string }](t, attached).SessionID
	for _, domain := range []string{"Page", "Network", "Log", "Runtime"} {
		b.call(domain+".enable", `{}`)
	}
	b.call("Emulation.setFocusEmulationEnabled", `{"enabled":true}`)
	b.resize(1200)
	return b
}

func decode[T any](t *testing.T, data []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatalf("%v in %s", err, data)
	}
	return value
}

// call sends a command, whose parameters are JSON, and returns its result.
func (b *browser) call(method, params string) json.RawMessage {
	b.t.Helper()
	b.lastID++
	command, err := json.Marshal(message{ID: b.lastID, SessionID: b.session, Method: method, Params: []byte(params)})
	check(b.t, err)
	_, err = b.commands.Write(append(command, 0))
	check(b.t, err)
	for {
		switch reply := b.receive(); {
		case reply.ID != b.lastID:
		case reply.Error != nil:
			b.t.Fatalf("%s %s: %s", method, params, reply.Error)
		default:
			return reply.Result
		}
	}
}

func (b *browser) receive() message {
	b.t.Helper()
	check(b.t, b.replies.SetReadDeadline(time.Now().Add(patience)))
	data, err := b.reader.ReadBytes(0)
	check(b.t, err)
	received := decode[message](b.t, data[:len(data)-1])
	if received.Method != "" {
		b.events = append(b.events, received)
	}
	return received
}

// seen returns the parameters of the events of one kind.
func (b *browser) seen(method string) (all []json.RawMessage) {
	for _, event := range b.events {
		if event.Method == method {
			all = append(all, event.Params)
		}
	}
	return all
}
