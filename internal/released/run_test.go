package released

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/cli"
)

var (
	binary = flag.String("binary", "", "test the program at this absolute `path`, not the source")
	record = flag.Bool("record", false, "add what -binary offers to testdata/*.facts")

	testdata, _ = filepath.Abs("testdata")
)

// enterCopy moves into a copy of testdata, which commands may write to. No pulumi is on the PATH there.
func enterCopy(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(testdata)))
	t.Chdir(dir)
	t.Setenv("PATH", dir)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type result struct {
	stdout, stderr string
	code           int
}

func run(t *testing.T, args ...string) result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if *binary == "" {
		code := cli.Run(t.Context(), args, nil, &stdout, &stderr)
		return result{stdout.String(), stderr.String(), code}
	}
	cmd := exec.Command(*binary, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		must(t, err)
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// output runs a command line whose arguments hold no spaces, checks its exit code, and returns its standard output.
func output(t *testing.T, code int, command string) string {
	t.Helper()
	got := run(t, strings.Fields(command)...)
	if got.code != code {
		t.Errorf("%s exits %d, want %d\n%s%s", command, got.code, code, got.stdout, got.stderr)
	}
	return got.stdout
}

// wantKept checks that each fact in a file of testdata, where they are a line each, is among today's.
func wantKept(t *testing.T, file string, today []string) {
	t.Helper()
	path := filepath.Join(testdata, file)
	text, err := os.ReadFile(path)
	must(t, err)
	recorded := strings.FieldsFunc(string(text), func(c rune) bool { return c == '\n' })
	if *record {
		if *binary == "" {
			t.Fatal("-record needs -binary: only a release's facts are promises")
		}
		recorded = slices.Compact(slices.Sorted(slices.Values(slices.Concat(recorded, today))))
		must(t, os.WriteFile(path, []byte(strings.Join(recorded, "\n")+"\n"), 0o644))
	}
	if len(recorded) == 0 {
		t.Fatalf("%s is empty", file)
	}
	for _, fact := range recorded {
		if !slices.Contains(today, fact) {
			t.Errorf("no longer true: %s", fact)
		}
	}
}
