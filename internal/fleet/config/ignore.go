package config

import (
	"cmp"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/strictyaml"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/glob"
)

// An Ignore hides the findings of one check, in the stacks and on the resources that match its patterns, if it has any.
type Ignore struct {
	Check, URN, Stack, Reason string
	Expires                   Expiry
	// Place is its file and line.
	Place string

	// hasMetStack is set once it has been tried on one of its stacks, and isUsed once it has hidden a finding.
	hasMetStack, isUsed atomic.Bool
}

// An Ignored is a finding that an ignore hides.
type Ignored struct {
	doctor.Finding
	By *Ignore
}

func (c *Config) readIgnore(n strictyaml.Node) error {
	ignore := &Ignore{Place: c.PlaceOf(n.Line())}
	err := n.Mapping(map[string]strictyaml.Reader{
		"check": func(n strictyaml.Node) (err error) {
			ignore.Check, err = readCheck(n)
			return err
		},
		"urn":     strictyaml.Text(&ignore.URN),
		"stack":   strictyaml.Text(&ignore.Stack),
		"reason":  strictyaml.Text(&ignore.Reason),
		"expires": ignore.Expires.read,
	})
	if err == nil && (ignore.Check == "" || ignore.Reason == "") {
		err = n.Errorf("an ignore needs a check and a reason")
	}
	c.ignores = append(c.ignores, ignore)
	return err
}

// PlaceOf names a line of the file.
func (c *Config) PlaceOf(line int) string { return fmt.Sprintf("%s, line %d", c.Path, line) }

// coversStack compares the pattern with as many parts of a stack's name, from the end, as it has itself.
func (i *Ignore) coversStack(stack string) bool {
	if i.Stack == "" {
		return true
	}
	// An export does not show its organization, and a DIY backend's says nothing.
	patterns, parts := strings.Split(strings.TrimPrefix(i.Stack, "organization/"), "/"), strings.Split(stack, "/")
	return len(patterns) <= len(parts) &&
		glob.Match(strings.Join(patterns, "/"), strings.Join(parts[len(parts)-len(patterns):], "/"))
}

// Rules are the severities and ignores that hold in one stack.
type Rules struct {
	severities map[string]doctor.Severity
	ignores    []*Ignore
	urns       glob.Set // of each ignore
}

// For returns the rules for a stack, named as [ORGANIZATION/]PROJECT/STACK.
func (c *Config) For(stack string) Rules {
	rules := Rules{severities: c.severities}
	for _, ignore := range c.ignores {
		if ignore.coversStack(stack) && !ignore.Expires.HasPassed() {
			ignore.hasMetStack.Store(true)
			rules.ignores = append(rules.ignores, ignore)
			rules.urns.Add(cmp.Or(ignore.URN, "*"))
		}
	}
	return rules
}

// DropIgnores takes the ignores out of the configuration.
func (c *Config) DropIgnores() { c.ignores = nil }

// ignoreOf returns the first ignore that hides a finding, or nil. It marks each that does as used.
func (r Rules) ignoreOf(f doctor.Finding) (first *Ignore) {
	for _, i := range r.urns.Matching(f.URN) {
		ignore := r.ignores[i]
		if ignore.Check != f.Check {
			continue
		}
		ignore.isUsed.Store(true)
		if first == nil {
			first = ignore
		}
	}
	return first
}

// Ignores reports whether a finding is hidden.
func (r Rules) Ignores(f doctor.Finding) bool { return r.ignoreOf(f) != nil }

// Severity returns the one that a finding has under the rules.
func (r Rules) Severity(f doctor.Finding) doctor.Severity {
	return cmp.Or(r.severities[f.Check], f.Severity)
}

// Apply gives findings the file's severities, and sets apart those that are ignored.
func (r Rules) Apply(findings []doctor.Finding) (kept []doctor.Finding, ignored []Ignored) {
	if len(r.ignores)+len(r.severities) == 0 {
		return findings, nil
	}
	for _, f := range findings {
		f.Severity = r.Severity(f)
		if ignore := r.ignoreOf(f); ignore != nil {
			ignored = append(ignored, Ignored{f, ignore})
		} else {
			kept = append(kept, f)
		}
	}
	return kept, ignored
}

// Unused returns a note for each ignore that has expired, or has matched nothing so far in a stack that it is for.
func (c *Config) Unused() (notes []doctor.Finding) {
	for _, ignore := range c.ignores {
		subject := ignore.Place + ": the ignore of " + ignore.Check
		switch {
		case ignore.Expires.HasPassed():
			note := NewFinding(checkid.IgnoreUnused, subject+" has expired ("+ignore.Expires.Text+")")
			note.Cause, note.Effect = "an ignore rule in the configuration has expired", "It hides no finding any more."
			note.Advice = "Remove the rule from the configuration, or give it a later day."
			notes = append(notes, note)
		case ignore.hasMetStack.Load() && !ignore.isUsed.Load() && ignore.Check != checkid.IgnoreUnused:
			notes = append(notes, NewFinding(checkid.IgnoreUnused, subject+" matches no finding"))
		}
	}
	return notes
}
