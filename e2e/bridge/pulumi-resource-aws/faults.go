package main

import (
	"fmt"
	"os"
	"strings"
	"time"
)

// attempt does an action's work on an object, under the first fault that applies.
// A fault is a line "ACTION MODE TEXT", and applies to the objects whose ID holds the text.
func (o *object) attempt(action string, work func() error) error {
	switch o.fault(action) {
	case "fails":
		return fmt.Errorf("the cloud refuses to %s %s", action, o.ID)
	case "denied":
		return fmt.Errorf("AccessDenied: this user is not authorized to %s %s", action, o.ID)
	case "fails-after":
		if err := work(); err != nil {
			return err
		}
		return fmt.Errorf("%s did not become ready", o.ID)
	case "hangs":
		return o.hang()
	case "hangs-after":
		if err := work(); err != nil {
			return err
		}
		return o.hang()
	}
	return work()
}

func (o *object) fault(action string) (mode string) {
	faults, _ := os.ReadFile(cloudPath("faults")) // mostly there is no such file
	for line := range strings.Lines(string(faults)) {
		fields := strings.Fields(line)
		if len(fields) == 3 && fields[0] == action && strings.Contains(o.ID, fields[2]) {
			return fields[1]
		}
	}
	return ""
}

// hang tells the log, and never answers. The provider ends once the CLI has been killed.
func (o *object) hang() error {
	cli := os.Getppid()
	if err := o.record("hang"); err != nil {
		return err
	}
	for os.Getppid() == cli {
		time.Sleep(50 * time.Millisecond)
	}
	os.Exit(1)
	return nil
}
