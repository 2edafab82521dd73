package config

import (
	"time"

	"github.com/stack-doctor/stack-doctor/internal/document/strictyaml"
)

// An Expiry is when a rule ends. The zero value never does.
type Expiry struct {
	// Text is as the file has it.
	Text string
	end  time.Time
}

// HasPassed reports whether the rule has ended.
func (e Expiry) HasPassed() bool { return e.Text != "" && !time.Now().Before(e.end) }

// read takes a day, which is the last one in UTC, or a moment.
func (e *Expiry) read(n strictyaml.Node) (err error) {
	if e.Text, err = n.Text(); err != nil {
		return err
	}
	if day, err := time.Parse(time.DateOnly, e.Text); err == nil {
		e.end = day.AddDate(0, 0, 1)
		return nil
	}
	if e.end, err = time.Parse(time.RFC3339, e.Text); err != nil {
		return n.Errorf("expires takes a day, as in 2027-01-31, or a moment, as in 2027-01-31T18:00:00Z")
	}
	return nil
}
