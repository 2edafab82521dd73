package harness

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// The test provider's cloud lies in the project's directory. e2e/bridge/pulumi-resource-aws describes the files.
const cloudLog, cloudDir = "cloud.log", ".cloud"

// An Object exists in the test provider's cloud. No two have one address, which for AWS is the ARN.
type Object struct{ ID, Address string }

// Objects returns all that exists, in every account and region.
func (p *Project) Objects() []Object {
	p.Helper()
	files, err := os.ReadDir(filepath.Join(p.Dir, cloudDir, "objects"))
	if !errors.Is(err, fs.ErrNotExist) {
		p.Must(err)
	}
	objects := make([]Object, len(files))
	for i, file := range files {
		p.Must(json.Unmarshal([]byte(p.Read(filepath.Join(cloudDir, "objects", file.Name()))), &objects[i]))
	}
	return objects
}

// Object returns the one object whose ID holds the text.
func (p *Project) Object(text string) Object {
	p.Helper()
	found := slices.DeleteFunc(p.Objects(), func(o Object) bool { return !strings.Contains(o.ID, text) })
	if len(found) != 1 {
		p.Fatalf("the objects with %q in their ID are %v, want one", text, found)
	}
	return found[0]
}

// DeleteByHand deletes an object behind Pulumi's back, and leaves no line in the log.
func (p *Project) DeleteByHand(o Object) {
	p.Helper()
	p.Must(os.Remove(filepath.Join(p.Dir, cloudDir, "objects", url.PathEscape(o.Address))))
}

// An Event is a line of the provider's log. Its action is create, delete or hang.
type Event struct {
	Action string
	Object
}

// Events returns the provider's log.
func (p *Project) Events() []Event {
	p.Helper()
	log, err := os.ReadFile(filepath.Join(p.Dir, cloudLog))
	if !errors.Is(err, fs.ErrNotExist) {
		p.Must(err)
	}
	var events []Event
	for line := range strings.Lines(string(log)) {
		if fields := strings.Fields(line); len(fields) == 3 {
			events = append(events, Event{fields[0], Object{fields[1], fields[2]}})
		}
	}
	return events
}

// Faults sets what goes wrong in the cloud from now on. Each is "ACTION MODE TEXT", for the objects whose ID holds
// the text. The action is create, update or delete. The mode is fails, denied or hangs, before the work is done,
// or fails-after or hangs-after. A create that fails after leaves initErrors.
func (p *Project) Faults(faults ...string) {
	p.Helper()
	p.Write(filepath.Join(cloudDir, "faults"), strings.Join(faults, "\n"))
}

// A Key is what the cloud knows of a provider's accessKey. Without one, a provider reaches the account 111111111111.
type Key struct {
	Account string
	Token   string // that must come with it
	Expired bool
}

// SetKey makes an access key known to the cloud.
func (p *Project) SetKey(accessKey string, key Key) {
	p.Helper()
	p.Write(filepath.Join(cloudDir, "keys", url.PathEscape(accessKey)), string(statetest.Encode(key)))
}

// KillUpdate runs an update with faults that hang, kills it once each of them has, and clears the faults.
// That leaves pending operations, and the stack's lock.
func (p *Project) KillUpdate(faults ...string) {
	p.Helper()
	p.Faults(faults...)
	defer p.Faults()
	hangs := func() int {
		return len(slices.DeleteFunc(p.Events(), func(e Event) bool { return e.Action != "hang" }))
	}
	want := hangs() + len(faults)
	cmd := p.Command(p.pulumi("up", "--yes", "--skip-preview")...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	p.Must(cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for deadline := time.Now().Add(patience); hangs() < want && time.Now().Before(deadline); {
		select {
		case err := <-ended:
			p.Fatalf("the update ended before it hung: %v", err)
		case <-time.After(20 * time.Millisecond):
		}
	}
	// Each plugin has a process group of its own, and would outlive the CLI.
	plugins := p.childrenOf(cmd.Process.Pid)
	p.stopBetweenWrites(cmd.Process.Pid)
	p.Must(syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL))
	<-ended
	for _, pid := range plugins {
		_ = syscall.Kill(pid, syscall.SIGKILL) // one that hangs ends by itself
	}
	if hangs() < want {
		p.Fatalf("the update did not hang on each of %q", faults)
	}
}

// stopBetweenWrites stops an update at a moment when the checkpoint's attributes are whole. A file backend writes them
// in place, and Pulumi cannot load a stack where they are empty.
func (p *Project) stopBetweenWrites(pid int) {
	p.Helper()
	const moment = 50 * time.Millisecond
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(moment) {
		p.Must(syscall.Kill(pid, syscall.SIGSTOP))
		time.Sleep(moment)
		if attributes, err := os.ReadFile(p.Checkpoint() + ".attrs"); err != nil || json.Valid(attributes) {
			return
		}
		p.Must(syscall.Kill(pid, syscall.SIGCONT))
	}
}

func (p *Project) childrenOf(parent int) (children []int) {
	p.Helper()
	for line := range strings.Lines(p.Run("ps", "-A", "-o", "pid=", "-o", "ppid=").Exits(0).Stdout) {
		var pid, itsParent int
		if _, err := fmt.Sscan(line, &pid, &itsParent); err == nil && itsParent == parent {
			children = append(children, pid)
		}
	}
	return children
}
