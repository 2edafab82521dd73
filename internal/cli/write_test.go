package cli

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func mode(t *testing.T, path string) os.FileMode {
	t.Helper()
	info, err := os.Lstat(path)
	if err != nil {
		t.Fatal(err)
	}
	return info.Mode()
}

func TestWriteKeepsABackupTheModeAndALink(t *testing.T) {
	t.Chdir(t.TempDir())
	healthy, damaged := shop()
	write(t, "real.json", damaged)
	if err := os.Symlink("real.json", "state.json"); err != nil || os.Chmod("real.json", 0o640) != nil {
		t.Fatal(err)
	}
	run(t, "fix").exits(0).says(`+ inputs.name: "worker-1a2b3c4"`, "stack-doctor fix --write")
	same(t, "after a dry run", string(read(t, "state.json")), string(damaged))

	output := run(t, "fix", "state.json", "--write").exits(0)
	first := glob("state.json.*.bak")[0]
	output.says("stack-doctor import state.json --stack dev --base",
		"pulumi stack import --file state.json --stack dev",
		"To undo that import: stack-doctor import "+first+" --stack dev --base")
	same(t, "the result", string(read(t, "real.json")), string(healthy))
	same(t, "its mode", mode(t, "real.json"), 0o640)
	same(t, "the link", mode(t, "state.json").Type(), os.ModeSymlink)
	same(t, "the backup's mode", mode(t, first), 0o600)

	run(t, "fix", "--write").exits(0).says("Nothing to change")
	same(t, "backups after a second run", len(glob("*.bak")), 1)
	write(t, "real.json", inUTF16(damaged, binary.LittleEndian))
	run(t, "fix", "--write").exits(0).says("To undo that import: stack-doctor import state.json.")
	same(t, "backups", len(glob("*.bak")), 2)
	same(t, "the first backup", string(read(t, first)), string(damaged))
	same(t, "temporary files", len(glob(".*")), 0)
}

func TestOutputIsPrivateAndNeverReplacesACheckpoint(t *testing.T) {
	t.Chdir(t.TempDir())
	healthy, damaged := shop()
	checkpoint := statetest.Checkpoint("dev", damaged)
	write(t, "dev.json", checkpoint)
	write(t, "export.json", damaged)
	write(t, "taken.json", "precious")
	run(t, "scan", "dev.json").exits(1).says("fix -o repaired.json dev.json")
	run(t, "fix", "dev.json", "--write").refuses("Use -o")
	run(t, "fix", "dev.json", "-o", "./dev.json").exits(2).says("Use -o")
	run(t, "fix", "export.json", "-o", "dev.json").exits(2).says("checkpoint")
	run(t, "fix", "export.json", "-o", filepath.Join("absent", "out.json")).exits(2).says("cannot write in absent")
	same(t, "the checkpoint", string(read(t, "dev.json")), string(checkpoint))

	run(t, "fix", "dev.json", "-o", "new.json").exits(0)
	same(t, "a new file's mode", mode(t, "new.json"), 0o600)
	run(t, "fix", "dev.json", "-o", "taken.json").exits(0)
	same(t, "the replaced file", string(read(t, "taken.json")), string(healthy))
	same(t, "its backup", string(read(t, glob("taken.json.*.bak")[0])), "precious")
}

func TestFixIsNarrowedByItsFlags(t *testing.T) {
	s := statetest.New("dev")
	first, second, doubtful := s.Role(s.Root(), "a, b"), s.Role(s.Root(), "c"), s.Role(s.Root(), "d")
	for _, r := range []*statetest.Resource{first, second, doubtful} {
		statetest.LoseName(r)
	}
	doubtful.Outputs["name"], s.Manifest.Magic = "chosen", "wrong"
	for _, c := range []struct {
		flags []string
		code  int
		fixes string
	}{
		{nil, 0, "3 fixes"},
		{[]string{"--include-review"}, 0, "4 fixes"},
		{[]string{"--only", "manifest-magic"}, 1, "1 fix "},
		{[]string{"--skip", "manifest-magic,shared-id"}, 1, "2 fixes"},
		{[]string{"--urn", string(first.URN)}, 1, "1 fix "},
		{[]string{"--no-repairs"}, 1, "0 fixes"},
	} {
		pipe(t, s.Export(), append([]string{"fix"}, c.flags...)...).exits(c.code).says(c.fixes)
	}
}

func TestWhatFixSaysAndWithholds(t *testing.T) {
	fixture := func(name string) string { return filepath.Join(repository, "fixtures", name, "state.json") }
	run(t, "fix", fixture("manifest-magic"), "-o", "-").exits(0).says("state.json --force")
	run(t, "fix", fixture("pending-operation"), "-o", "-").exits(0).
		says("Import discards pending operations", "probably named")
	run(t, "fix", fixture("resource-malformed"), "-o", "-").exits(1).says("Pulumi still refuses")

	null := fixture("secret-null")
	run(t, "fix", null).exits(1)
	run(t, "fix", null, "--only", "autoname-missing", "-o", "-").refuses("--skip secret-null")
	run(t, "edit", "protect", "--all", null, "-o", "-").refuses("--skip secret-null")
	waived := run(t, "fix", null, "--skip", "secret-null", "-o", "-").exits(1)
	same(t, "with the waiver", waived.stdout, string(read(t, null)))

	run(t, "edit", "protect", "--name", "worker", fixture("key-duplicate"), "-o", "-").refuses("duplicate key")
	_, damaged := shop()
	for _, twist := range [][2]string{
		{`"resources"`, `"Resources"`},
		{`"magic"`, `"magic": "", "magic"`},
		{`"parent"`, `"Parent"`},
		{`"path": "/"`, `"path": "/", "p\u0061th": 1`},
	} {
		ambiguous := bytes.Replace(damaged, []byte(twist[0]), []byte(twist[1]), 1)
		same(t, twist[1], pipe(t, ambiguous, "fix", "-o", "-").exits(1).says("key-duplicate").stdout, string(ambiguous))
	}
}

func TestUnknownFieldsAndBigNumbersSurvive(t *testing.T) {
	healthy, damaged := shop()
	odd := strings.NewReplacer(
		`"custom": true,`, `"custom" : true , "future": [ 12345678901234567890, 1.0, "\u003c\/" ],`,
		`"version": 3`, `"version": 5`,
	)
	fixed := pipe(t, []byte(odd.Replace(string(damaged))), "fix", "-o", "-").exits(0).says("1 warning").stdout
	same(t, "the result", fixed, odd.Replace(string(healthy)))
}
