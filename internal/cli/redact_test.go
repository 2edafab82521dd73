package cli

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// enterWithPreview enters a new directory that has state.json and preview.json.
func enterWithPreview(t *testing.T) (state []byte) {
	fixture := filepath.Join(repository, "fixtures", "previews", "lost-names")
	state, plan := read(t, fixture+".state.json"), read(t, fixture+".preview.json")
	text := read(t, fixture+".diff.txt")
	t.Chdir(t.TempDir())
	write(t, "state.json", state)
	write(t, "preview.json", plan)
	write(t, "preview.txt", text)
	return state
}

func TestRedactWritesCopiesThatTheMapLeadsBackFrom(t *testing.T) {
	state := enterWithPreview(t)
	write(t, "map.json", "")
	run(t, "redact", "state.json", "-o", "out.json", "--preview", "preview.json", "--map", "map.json").exits(0).
		says("Kept: the structure", "scans as the original does", "Wrote out.preview.json", "holds the originals")
	var way struct{ Originals map[string]string }
	if err := json.Unmarshal(read(t, "map.json"), &way); err != nil {
		t.Fatal(err)
	}
	want, got := findings(t, state), findings(t, read(t, "out.json"))
	same(t, "findings", len(got), len(want))
	for i, f := range got {
		same(t, "the resource", way.Originals[f.URN], want[i].URN)
	}
	if info, err := os.Stat("map.json"); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the map: %v, %v", info, err)
	}
	run(t, "list", "out.json").exits(0).says("aws:iam/role:Role")
}

func TestRedactCanKeepNames(t *testing.T) {
	enterWithPreview(t)
	run(t, "redact", "-o", "out.json", "--preview", "preview.json", "--preview-output", "p.json", "--keep-names").
		exits(0).says("Also kept: the logical names")
	same(t, "causes", causes(run(t, "explain", "p.json", "--state", "out.json", "--format", "json")),
		causes(run(t, "explain", "preview.json", "--state", "state.json", "--format", "json")))
}

func TestRedactReadsACompressedCheckpointFromAPipe(t *testing.T) {
	_, damaged := shop()
	var compressed bytes.Buffer
	zipper := gzip.NewWriter(&compressed)
	_, _ = zipper.Write(statetest.Checkpoint("organization/shop/dev", damaged)) // a buffer takes it all
	_ = zipper.Close()
	copied := pipe(t, compressed.Bytes(), "redact", "-o", "-").exits(0).stdout
	same(t, "findings", len(findings(t, []byte(copied))), len(findings(t, damaged)))
	same(t, "the project shows", strings.Contains(copied, "shop"), false)
}

func TestRedactRefusesToLoseAFileOrToGuessAtText(t *testing.T) {
	state := enterWithPreview(t)
	write(t, "other.json", state)
	for reason, flags := range map[string]string{
		"needs -o":                     "",
		"state.json is an input":       "-o ./state.json",
		"preview.json is an input":     "-o out.json --preview preview.json --map preview.json",
		"a state that is not redacted": "-o other.json",
		"two of the outputs":           "-o out.json --map ./out.json",
		"needs --preview-output":       "-o - --preview preview.json",
		"pulumi preview --json":        "-o out.json --preview preview.txt",
	} {
		run(t, append([]string{"redact", "state.json"}, strings.Fields(flags)...)...).refuses(reason)
	}
	same(t, "the state", string(read(t, "state.json")), string(state))
	same(t, "files", len(glob("*")), 4)
}

func TestARedactedCopyHasDryRunsButNoWayIntoAStack(t *testing.T) {
	enterWithPreview(t)
	run(t, "redact", "-o", "out.json", "--preview", "preview.json").exits(0)
	write(t, "steps.yaml", "version: 1\nsteps:\n  - protect: {type: 'aws:*'}\n")
	copied := string(read(t, "out.json"))
	for _, line := range []string{
		"fix out.json --write", "fix out.json -o new.json", "fix out.json --no-repairs -o -",
		"fix out.json --as checkpoint -o new.json", "edit protect --type aws:* out.json -o new.json",
		"migrate steps.yaml out.json -o new.json", "restore --from out.json state.json -o new.json",
		"import out.json --stack dev", "redact out.json -o new.json",
	} {
		run(t, strings.Fields(line)...).refuses("redacted copy")
	}
	same(t, "the copy", string(read(t, "out.json")), copied)
	same(t, "new files", len(glob("new*")), 0)
	for _, r := range []result{
		run(t, "scan", "out.json").exits(1).says("This is a redacted copy"),
		run(t, "fix", "out.json").says("+ inputs.name", "dry run on a redacted copy"),
		run(t, "explain", "out.preview.json", "--state", "out.json").exits(1).says("stack-doctor fix"),
	} {
		for _, advice := range []string{"doctor import", "stack import", "--write"} {
			if strings.Contains(r.output(), advice) {
				t.Errorf("it advises %s: %s", advice, r)
			}
		}
	}
}

func TestRedactOverwritesOnlyItsOwnFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	healthy, _ := shop()
	write(t, "state.json", healthy)
	write(t, "p.json", previewOf())
	write(t, "Pulumi.dev.yaml", "encryptionsalt: v1")
	write(t, "incident.preview.json", previewOf())
	for range 2 {
		run(t, "redact", "state.json", "-o", "out.json", "--map", "map.json", "--preview", "p.json").exits(0)
	}
	for _, flags := range []string{
		"-o Pulumi.dev.yaml", "-o out.json --map Pulumi.dev.yaml", "-o map.json", "-o new.json --map map.json",
		"-o incident.json --preview p.json",
	} {
		run(t, strings.Fields("redact state.json "+flags)...).refuses("name another file")
	}
}

func TestWhatShowHidesForItsPlaceIsNotInACopyOrItsMap(t *testing.T) {
	t.Chdir(t.TempDir())
	s := statetest.New("dev")
	s.Provider("mysql", "db", object{"pw": "MARKER-a"})
	s.Custom("kubernetes:core/v1:Secret", "login", "web/login", object{"stringData": object{"a": "MARKER-b"}}, nil)
	s.Custom("random:index/randomPassword:RandomPassword", "pw", "none", nil, object{"result": "MARKER-c"})
	s.Custom(statetest.Bucket, "app", "app", object{
		"a": "user:MARKER@tcp(db:3306)/x", "b": "https://MARKER0123456789abcdef01234@sentry.example/1",
		"c": "https://hooks.slack.com/services/T0/B0/MARKERa1B2c3D4e5F6g7H8i9",
	}, nil)
	write(t, "state.json", s.Export())
	run(t, "redact", "state.json", "-o", "out.json", "--map", "map.json").exits(0)
	all := string(read(t, "map.json")) + run(t, "show", "state.json", "--verbose").stdout
	if strings.Contains(all, "MARKER") || regexp.MustCompile(`"[A-Z]{6}-[a-z]"`).Match(read(t, "out.json")) {
		t.Errorf("a secret or its pattern shows:\n%s\n%s", all, read(t, "out.json"))
	}
}
