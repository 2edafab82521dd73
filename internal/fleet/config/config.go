// Package config reads .stack-doctor.yaml.
//
// The file sets the severity of checks, ignores findings, and names the inputs that providers outside the catalog
// autoname. Severities and ignores change what is reported and fixed, never what the guard allows.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/strictyaml"
	"github.com/stack-doctor/stack-doctor/internal/store/safefile"
	"github.com/stack-doctor/stack-doctor/internal/text/checkid"
	"github.com/stack-doctor/stack-doctor/internal/text/glob"
)

const fileName = ".stack-doctor.yaml"

// A Config is a parsed file. The zero value changes nothing. It is safe for concurrent use.
type Config struct {
	Path      string
	Autonamed map[string][]string

	severities map[string]doctor.Severity
	ignores    []*Ignore
}

// An Ignore hides the findings of one check, on the resources whose URN matches if it has a pattern.
type Ignore struct {
	Check, URN string
	Line       int
	used       atomic.Bool
}

// Open loads the file at path. If path is empty it loads the nearest file, and without one returns a zero Config.
func Open(path string) (*Config, error) {
	if path != "" {
		return load(path)
	}
	nearest, err := findNearest()
	if err != nil {
		return nil, err
	}
	if nearest == "" {
		return &Config{}, nil
	}
	return load(nearest)
}

// findNearest returns the path of the nearest file from the working directory upwards, or "".
// The path is relative where that works, because reports show it.
func findNearest() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for up := "."; ; up = filepath.Join(up, "..") {
		absolute, relative := filepath.Join(dir, fileName), filepath.Join(up, fileName)
		_, err := os.Stat(absolute)
		switch {
		case err == nil && exists(relative):
			return relative, nil
		case err == nil: // the working directory was reached through a symbolic link
			return absolute, nil
		case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission):
			return "", err
		case filepath.Dir(dir) == dir:
			return "", nil
		}
		dir = filepath.Dir(dir)
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func load(path string) (*Config, error) {
	c := &Config{Path: path, Autonamed: map[string][]string{}, severities: map[string]doctor.Severity{}}
	data, err := safefile.Read(path)
	if err == nil {
		err = strictyaml.Parse(data, map[string]strictyaml.Reader{
			"severity":  func(n strictyaml.Node) error { return n.Each(c.readSeverity) },
			"ignore":    strictyaml.List(c.readIgnore),
			"autonamed": func(n strictyaml.Node) error { return n.Each(c.readAutonamed) },
		})
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

// FindCheck returns the check with an ID.
func FindCheck(id string) (doctor.Check, error) {
	checks := doctor.Checks()
	if i := slices.IndexFunc(checks, func(check doctor.Check) bool { return check.ID == id }); i >= 0 {
		return checks[i], nil
	}
	return doctor.Check{}, fmt.Errorf("unknown check %q; `stack-doctor checks` lists them", id)
}

// ParseSeverity reads "error", "warning" or "note".
func ParseSeverity(name string) (doctor.Severity, bool) {
	for severity := doctor.Note; severity <= doctor.Error; severity++ {
		if severity.String() == name {
			return severity, true
		}
	}
	return 0, false
}

func readCheck(n strictyaml.Node) (string, error) {
	id, err := n.Text()
	if err != nil {
		return "", err
	}
	if _, err := FindCheck(id); err != nil {
		return "", n.Errorf("%w", err)
	}
	return id, nil
}

func (c *Config) readSeverity(key, value strictyaml.Node) error {
	id, err := readCheck(key)
	if err != nil {
		return err
	}
	name, _ := value.Text() // what is not text is no severity either
	severity, ok := ParseSeverity(name)
	if !ok {
		return value.Errorf("a severity is error, warning or note; to hide a check, ignore it")
	}
	c.severities[id] = severity
	return nil
}

func (c *Config) readIgnore(n strictyaml.Node) error {
	ignore := &Ignore{Line: n.Line()}
	var reason string
	err := n.Mapping(map[string]strictyaml.Reader{
		"check": func(n strictyaml.Node) (err error) {
			ignore.Check, err = readCheck(n)
			return err
		},
		"urn":    strictyaml.Text(&ignore.URN),
		"reason": strictyaml.Text(&reason),
	})
	if err != nil {
		return err
	}
	if ignore.Check == "" || reason == "" {
		return n.Errorf("an ignore needs a check and a reason")
	}
	c.ignores = append(c.ignores, ignore)
	return nil
}

func (c *Config) readAutonamed(key, value strictyaml.Node) error {
	typ, err := key.Text()
	if err != nil {
		return err
	}
	var inputs []string
	err = strictyaml.Texts(&inputs)(value)
	c.Autonamed[typ] = inputs
	return err
}

// Ignores reports whether the file hides a finding, and marks each ignore that matches it as used.
func (c *Config) Ignores(f doctor.Finding) bool {
	ignored := false
	for _, ignore := range c.ignores {
		if ignore.Check == f.Check && (ignore.URN == "" || glob.Match(ignore.URN, f.URN)) {
			ignore.used.Store(true)
			ignored = true
		}
	}
	return ignored
}

// Apply returns the findings that are not ignored, with the file's severities, and how many were ignored.
func (c *Config) Apply(findings []doctor.Finding) (kept []doctor.Finding, ignored int) {
	if len(c.ignores)+len(c.severities) == 0 {
		return findings, 0
	}
	for _, f := range findings {
		if severity, set := c.severities[f.Check]; set {
			f.Severity = severity
		}
		if !c.Ignores(f) {
			kept = append(kept, f)
		}
	}
	return kept, len(findings) - len(kept)
}

// Unused returns the ignores that have matched nothing so far.
func (c *Config) Unused() []*Ignore {
	return slices.DeleteFunc(slices.Clone(c.ignores), func(ignore *Ignore) bool {
		return ignore.used.Load() || ignore.Check == checkid.IgnoreUnused
	})
}

// NewFinding returns a finding of one of the checks that look beyond a state.
func NewFinding(id, message string) doctor.Finding {
	check, _ := FindCheck(id)
	return doctor.Finding{
		Check: id, Severity: check.Severity, Line: 1, Message: message,
		Cause: check.Summary, Effect: check.Effect, Advice: check.Advice,
	}
}
