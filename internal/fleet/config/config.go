// Package config reads .stack-doctor.yaml.
//
// The file sets the severity of checks, ignores findings, names the inputs that providers outside the catalog
// autoname, and tunes the gate of explain. Severities and ignores change what is reported and fixed, never what
// the guard allows.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/stack-doctor/stack-doctor/doctor"
	"github.com/stack-doctor/stack-doctor/internal/document/strictyaml"
	"github.com/stack-doctor/stack-doctor/internal/store/safefile"
	"github.com/stack-doctor/stack-doctor/internal/text/glob"
)

const fileName = ".stack-doctor.yaml"

// A Config is a parsed file. The zero value changes nothing. It is safe for concurrent use.
type Config struct {
	Path      string
	Autonamed map[string][]string

	severities map[string]doctor.Severity
	ignores    []*Ignore
	allows     []*Allow
	allowURNs  glob.Set // of each allow
	// dataAdded and dataRemoved are patterns of types.
	dataAdded, dataRemoved []string
}

// Open loads the file at path. If path is empty it loads the nearest file: from the working directory, or else from
// the project's, which may be "". Without one it returns a zero Config.
func Open(path, projectDir string) (c *Config, err error) {
	for _, start := range []string{".", cmp.Or(projectDir, ".")} {
		if path == "" && err == nil {
			path, err = findNearest(start)
		}
	}
	if path == "" {
		return &Config{}, err
	}
	return load(path)
}

// findNearest returns the path of the nearest file from a directory upwards, or "".
// The path is relative where that works, because reports show it.
func findNearest(start string) (string, error) {
	dir, err := filepath.Abs(start)
	if err != nil {
		return "", err
	}
	for up := start; ; up = filepath.Join(up, "..") {
		absolute, relative := filepath.Join(dir, fileName), filepath.Join(up, fileName)
		_, err := os.Stat(absolute)
		switch {
		case err == nil && exists(relative):
			return relative, nil
		case err == nil: // the directory was reached through a symbolic link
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
			"allow":     strictyaml.List(c.readAllow),
			"holdsData": c.readHoldsData,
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

// NewFinding returns a finding of one of the checks that look beyond a state.
func NewFinding(id, message string) doctor.Finding {
	check, _ := FindCheck(id)
	return doctor.Finding{
		Check: id, Severity: check.Severity, Line: 1, Message: message,
		Cause: check.Summary, Effect: check.Effect, Advice: check.Advice,
	}
}
