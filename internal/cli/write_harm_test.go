package cli

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// A meddler is standard output. The report is flushed to it just before the write, which is when it acts.
type meddler func()

func (m meddler) Write(data []byte) (int, error) { m(); return len(data), nil }

func TestAFileThatChangedSinceItWasReadIsLeftAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	_, damaged := shop()
	write(t, "state.json", damaged)
	info, _ := os.Stat("state.json")
	newer := bytes.ReplaceAll(damaged, []byte("user"), []byte("mine"))
	var stderr bytes.Buffer
	code := Run(t.Context(), []string{"fix", "--write"}, nil, meddler(sync.OnceFunc(func() {
		write(t, "state.json", newer)
		_ = os.Chtimes("state.json", info.ModTime(), info.ModTime()) // neither its size nor its time shows it
	})), &stderr)
	result{t: t, stderr: stderr.String(), code: code}.refuses("changed while stack-doctor was working")
	same(t, "the file", string(read(t, "state.json")), string(newer))
}

func TestNothingIsWrittenAmongABackendsFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	_, damaged := shop()
	write(t, "state.json", damaged)
	write(t, "b/.pulumi/stacks/shop/dev.json.gz", "")
	write(t, "b/.pulumi/locks/organization/shop/dev/.keep", "")
	write(t, "mine/stacks/.keep", "")
	write(t, "mine/backups/.keep", "")
	if err := os.Symlink("b/.pulumi/stacks/shop", "link"); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"b/.pulumi/stacks/shop/dev.json", "b/.pulumi/stacks/new.json",
		"link/dev.json", "b/.pulumi/meta.yaml",
		"b/.pulumi/locks/organization/shop/dev/1.json"} {
		run(t, "fix", "-o", path).refuses("among a backend's own files")
	}
	run(t, "fix", "-o", "b/out.json").exits(0)
	run(t, "fix", "-o", "mine/stacks/dev.json").exits(0)
}

func TestADryRunPredictsTheRealOne(t *testing.T) {
	t.Chdir(t.TempDir())
	healthy, damaged := shop()
	write(t, "utf16.json", inUTF16(healthy, binary.LittleEndian))
	run(t, "fix", "utf16.json").exits(0).
		says("would be rewritten as plain UTF-8", "stack-doctor fix utf16.json --write")
	write(t, "banner.json", append([]byte("warning: old\n"), damaged...))
	run(t, "fix", "banner.json").exits(0).says("would also be rewritten")

	null := filepath.Join(repository, "fixtures", "secret-null", "state.json")
	write(t, "b/.pulumi/stacks/shop/dev.json", healthy)
	for file, cause := range map[string]string{
		null:                             "--skip secret-null",
		"b/.pulumi/stacks/shop/dev.json": "among a backend's own files",
	} {
		dry := run(t, "edit", "protect", "--all", file).exits(2).says("+ protect: true", "would be refused", cause)
		if strings.Contains(dry.stdout, "--write") {
			t.Errorf("a command that would be refused is printed by %s", dry)
		}
		run(t, "edit", "protect", "--all", file, "--write").refuses(cause)
	}
}

func TestOneGoodSecretDoesNotHideThatTheOthersAreNull(t *testing.T) {
	s := statetest.New("dev")
	for _, name := range []string{"a", "b"} {
		s.Role(s.Root(), name).Inputs["password"] = statetest.Plaintext[*string](nil)
	}
	pipe(t, s.Export(), "edit", "set", "--name", "a", "--path", "inputs.password", "--value", "x", "-o", "-").
		refuses("secret-null")
}

func TestAFileThatGetsASecretBecomesPrivate(t *testing.T) {
	t.Chdir(t.TempDir())
	s := statetest.New("dev")
	s.Role(s.Root(), "a").Inputs["key"] = statetest.Ciphertext("x")
	for path, want := range map[string]os.FileMode{"inputs.key": 0o600, "inputs.note": 0o644} {
		for _, destination := range [][]string{{"--write"}, {"-o", "out.json"}} {
			for _, name := range []string{"state.json", "out.json"} {
				write(t, name, s.Export())
				_ = os.Chmod(name, 0o644)
			}
			set := []string{"edit", "set", "--name", "a", "--path", path, "--value", "new"}
			run(t, append(set, destination...)...).exits(0)
			written := map[int]string{1: "state.json", 2: "out.json"}[len(destination)]
			same(t, "the mode of "+written+" with "+path, mode(t, written), want)
		}
	}
}

func TestAPipeThatIsNotReadIsMentioned(t *testing.T) {
	t.Chdir(t.TempDir())
	healthy, damaged := shop()
	write(t, "state.json", bytes.Replace(damaged, []byte("0001-01-01T00:00:00Z"), []byte("2024-05-06T07:08:09Z"), 1))
	pipe(t, healthy, "fix", "--write").exits(0).
		says("standard input is not read", "./state.json", "2024-05-06T07:08:09Z")
	same(t, "with a file named", pipe(t, healthy, "fix", "--write", "state.json").exits(0).stderr, "")
}

func TestTheGuardKnowsWhatTheConfigurationAutonames(t *testing.T) {
	t.Chdir(t.TempDir())
	s := statetest.New("dev")
	s.Custom("acme:index:Queue", "jobs", "1", object{"label": "jobs-1a2b3c4"}, object{"label": "jobs-1a2b3c4"})
	args := []string{"edit", "unset", "--name", "jobs", "--path", "inputs.label", "-o", "-"}
	pipe(t, s.Export(), args...).exits(0)
	write(t, ".stack-doctor.yaml",
		"version: 1\nautonamed: {\"acme:index:Queue\": [label]}\nignore: [{check: autoname-missing, reason: none}]")
	pipe(t, s.Export(), args...).refuses("new error, autoname-missing")
}

func TestWhatFixPromisesIsTrue(t *testing.T) {
	promise := regexp.MustCompile(`--include-review adds (\d+) more`)
	count := func(r result) (n int) {
		_, _ = fmt.Sscan(regexp.MustCompile(`(?m)^\d+ fix`).FindString(r.stdout), &n)
		return n
	}
	promised := 0
	for _, file := range glob(filepath.Join(repository, "fixtures", "*", "state.json")) {
		safe := run(t, "fix", file)
		if match := promise.FindStringSubmatch(safe.stdout); match != nil {
			promised++
			same(t, file, match[1], fmt.Sprint(count(run(t, "fix", file, "--include-review"))-count(safe)))
		}
	}
	if promised < 3 {
		t.Errorf("only %d fixtures have fixes for review", promised)
	}

	s := statetest.New("dev")
	for i := range 30 {
		s.Role(s.Root(), fmt.Sprint("r", i)).ID = ""
	}
	pipe(t, s.Export(), "fix").says("and 10 more; --verbose")
	pipe(t, s.Export(), "fix", "--verbose").exits(1).says("::r29")
}

func TestANameIsNoCommandOfACIRunner(t *testing.T) {
	command := regexp.MustCompile(`(?m)^\s*::|##(vso|teamcity)?\[`)
	for padding := 0; padding < 110; padding += 3 {
		s := statetest.New("dev")
		name := strings.Repeat("x", padding) + " ::error::A ##[error]B ##vso[task.complete]C"
		provider := s.Provider("aws", name, nil)
		s.Role(s.Root(), "::stop-commands::D")
		provider.ID = "new"
		for _, args := range [][]string{
			{"scan"},
			{"scan", "--format", "json"},
			{"scan", "--format", "markdown"},
			{"fix"},
			{"list", "--format", "tree"},
			{"list", "--name", name + "y"},
		} {
			if r := pipe(t, s.Export(), args...); command.MatchString(r.stdout + r.stderr) {
				t.Fatalf("a runner would act on %s", r)
			}
		}
	}
}

func TestAStateUnderAnotherProjectsNameOrPathIsAFinding(t *testing.T) {
	t.Chdir(t.TempDir())
	healthy, _ := shop()
	for _, c := range []struct{ path, name, want string }{
		{"shop/dev", "organization/shop/dev", ""}, {"dev", "dev", ""},
		{"net/dev", "organization/net/dev", "error"}, {"net/dev", "organization/shop/dev", "warning"},
	} {
		path := ".pulumi/stacks/" + c.path + ".json"
		write(t, path, statetest.Checkpoint(c.name, healthy))
		got := ""
		for _, f := range decode[scanReport](run(t, "scan", path, "--format", "json")).States[0].Findings {
			got += f.Severity
			same(t, "the command", f.Commands[0],
				"stack-doctor import OLDER.json --discard-newer --stack organization/net/dev")
		}
		same(t, c.name+" at "+c.path, got, c.want)
	}
}

func TestAPipeIsNeverNamedInACommand(t *testing.T) {
	_, damaged := shop()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	go func() { _, _ = io.Copy(writer, bytes.NewReader(damaged)); _ = writer.Close() }()
	run(t, "scan", fmt.Sprint("/dev/fd/", reader.Fd())).exits(1).says("stack-doctor fix --write --stack dev")
	_ = reader.Close()
}

func TestAFailedPreviewThatIsGivenAsEvidenceShowsNoSecret(t *testing.T) {
	t.Chdir(t.TempDir())
	s := statetest.New("dev")
	s.Role(s.Root(), "a").Inputs["note"] = statetest.Plaintext("hunter two")
	write(t, "failed.json", `{"diagnostics": [{"severity": "error", "message": "no such note: hunter%20two"}]}`)
	for _, command := range []string{"scan", "fix"} {
		r := pipe(t, s.Export(), command, "--preview", "failed.json")
		r.refuses("the preview failed")
		same(t, "the secret is shown by "+command, strings.Contains(r.stderr, "hunter"), false)
	}
}
