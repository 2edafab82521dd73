package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

var update = flag.Bool("update", false, "rewrite the expected reports and the generated docs")

var repository, _ = filepath.Abs(filepath.Join("..", ".."))

type result struct {
	t              *testing.T
	args           []string
	stdout, stderr string
	code           int
}

func runWith(t *testing.T, stdin io.Reader, args ...string) result {
	var stdout, stderr bytes.Buffer
	code := Run(context.Background(), args, stdin, &stdout, &stderr)
	return result{t, args, stdout.String(), stderr.String(), code}
}

// run runs a command without standard input.
func run(t *testing.T, args ...string) result { return runWith(t, nil, args...) }

// pipe runs a command on what is piped into it.
func pipe(t *testing.T, input []byte, args ...string) result {
	return runWith(t, bytes.NewReader(input), args...)
}

func (r result) String() string {
	return fmt.Sprintf("%q: exit %d\n%s%s", r.args, r.code, r.stdout, r.stderr)
}

func (r result) exits(code int) result {
	r.t.Helper()
	if r.code != code {
		r.t.Fatalf("want exit %d from %s", code, r)
	}
	return r
}

func (r result) output() string { return strings.Join(strings.Fields(r.stdout+r.stderr), " ") }

func (r result) says(texts ...string) result {
	r.t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.output(), text) {
			r.t.Fatalf("want %q from %s", text, r)
		}
	}
	return r
}

// refuses checks that the command could not run, says why, and emits nothing.
func (r result) refuses(texts ...string) {
	r.t.Helper()
	r.exits(2).says(texts...)
	if r.stdout != "" {
		r.t.Fatalf("want no output from %s", r)
	}
}

func decode[T any](r result) (value T) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.stdout), &value); err != nil {
		r.t.Fatalf("%v in %s", err, r)
	}
	return value
}

type finding struct {
	Check, Severity, URN, Path, Message string
	Line, Column                        int
	Fix                                 *struct{ Description, Safety string }
	Commands                            []string
}

type scanReport struct {
	SchemaVersion int
	States        []struct {
		Source, Stack, Project, Error string
		Findings                      []finding
	}
	Summary map[string]int
}

func findings(t *testing.T, export []byte, flags ...string) []finding {
	t.Helper()
	scanned := pipe(t, export, append([]string{"scan", "--format", "json"}, flags...)...)
	return decode[scanReport](scanned).States[0].Findings
}

func same[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func write[Text string | []byte](t *testing.T, path string, data Text) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(data), 0o600); err != nil {
		t.Fatal(err)
	}
}

// golden compares text with a file, or with -update rewrites the file.
func golden(t *testing.T, path, text string) {
	t.Helper()
	if *update {
		write(t, path, text)
	}
	same(t, path+" (-update rewrites it)", text, string(read(t, path)))
}

func glob(pattern string) []string {
	matches, _ := filepath.Glob(pattern)
	return matches
}

// shop returns a healthy state and the same with one lost name.
func shop() (healthy, damaged []byte) {
	s := statetest.New("dev")
	role := s.Role(s.Root(), "worker")
	statetest.Depend(s.Role(s.Root(), "user"), "path", role)
	healthy = s.Export()
	statetest.LoseName(role)
	return healthy, s.Export()
}

// edited runs a command that changes a state, and returns the result.
func edited(t *testing.T, export []byte, args ...string) []byte {
	t.Helper()
	return []byte(pipe(t, export, slices.Concat(args, []string{"-o", "-"})...).exits(0).stdout)
}

func resources(t *testing.T, export []byte) []statetest.Resource {
	t.Helper()
	list, err := statetest.Decode(export)
	if err != nil {
		t.Fatal(err)
	}
	return list
}
