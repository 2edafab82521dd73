package cli

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func TestAFileThatImportRefusesSaysSo(t *testing.T) {
	t.Chdir(t.TempDir())
	healthy, _ := shop()
	var wide bytes.Buffer
	for _, unit := range utf16.Encode([]rune("\uFEFF" + string(healthy))) {
		wide.Write([]byte{byte(unit), byte(unit >> 8)})
	}
	for obstacle, data := range map[string][]byte{
		"is in UTF-16":      wide.Bytes(),
		"byte order mark":   append([]byte("\uFEFF"), healthy...),
		"is compressed":     gzipped(t, healthy),
		"is a checkpoint":   statetest.Checkpoint("dev", healthy),
		"text before its J": append([]byte("warning: a new version\n"), healthy...),
	} {
		write(t, "file", data)
		lines := strings.Split(strings.TrimSpace(run(t, "scan", "file").exits(0).says(obstacle).stdout), "\n")
		convert := strings.Fields(lines[len(lines)-1])
		run(t, convert[1:]...).exits(0)
		if converted := run(t, "scan", convert[4]).exits(0); strings.Contains(converted.stdout, "refuses") {
			t.Errorf("it is still refused: %s", converted)
		}
	}
}

func TestAPlaceInOneLine(t *testing.T) {
	s := statetest.New("dev")
	s.Role(s.Root(), "größer").Inputs["note"] = strings.Repeat("é", 5000)
	s.Copy(s.Role(s.Root(), "twin"))
	line := statetest.Layouts(s.Export())["minified"]
	found := findings(t, line)[0]
	if rest := string([]rune(string(line))[found.Column-1:]); !strings.HasPrefix(rest, `"`+found.URN) {
		t.Errorf("at column %d is %.40s", found.Column, rest)
	}
	pipe(t, line, "scan").says(fmt.Sprintf("(line 1, column %d)", found.Column), "the one at line 1, column ")
	pipe(t, line, "scan", "--format", "sarif").says(fmt.Sprint(`"startColumn": `, found.Column))
	same(t, "the column in an export", findings(t, s.Export())[0].Column, 0)
}

func TestAPendingDeleteOfDataSaysSo(t *testing.T) {
	for typ, want := range map[string]bool{statetest.Bucket: true, statetest.Role: false} {
		s := statetest.New("dev")
		s.Custom(typ, "a", "old", nil, nil).Delete = true
		same(t, typ, strings.Contains(findings(t, s.Export())[0].Message, "holds data"), want)
	}
}

func TestAStackThatMovedToAnotherProjectIsNoMismatch(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, ownFile, statetest.Checkpoint("organization/before/dev", stateAt(0, "a").Export()))
	run(t, "scan", "b", "--fail-on", "warning").exits(0)
}

func TestWritingACheckpoint(t *testing.T) {
	t.Chdir(t.TempDir())
	healthy, damaged := shop()
	original := statetest.Checkpoint("organization/shop/dev", damaged)
	write(t, ownFile, original)
	fix := []string{"fix", "--as", "checkpoint", ownFile}
	run(t, fix...).exits(0).says("dev.json --write")

	write(t, "b/.pulumi/locks/organization/shop/dev/1.json", statetest.Encode(object{"timestamp": time.Now()}))
	run(t, append(fix, "--write")...).refuses("locked since")
	write(t, "export.json", healthy)
	for output, cause := range map[string]string{
		"b/.pulumi/stacks/shop/prod.json": "is not the checkpoint of shop/dev",
		"b/.pulumi/history/shop/x.json":   "is not the checkpoint of shop/dev",
	} {
		run(t, "fix", "export.json", "--as", "checkpoint", "-o", output).refuses(cause)
	}
	write(t, "other.json", original)
	run(t, "fix", "export.json", "--as", "checkpoint", "-o", "other.json").refuses("another checkpoint")
	run(t, "fix", "--stack", "dev", "--as", "checkpoint", "--write").refuses("needs -o")
	same(t, "after the refusals", string(read(t, ownFile)), string(original))

	s := stateAt(0, "a")
	s.Resources[2].Inputs["note"] = statetest.Ciphertext("v1:a:b")
	set := []string{"edit", "set", "--name", "a", "--path", "inputs.note", "--value", "x"}
	pipe(t, checkpointOf(s), append(set, "--as", "checkpoint", "-o", "-")...).refuses("plain text")

	write(t, "converted.json", edited(t, damaged, "fix", "--as", "checkpoint"))
	run(t, "scan", "converted.json").exits(0).says("is a checkpoint")
	run(t, "diff", "export.json", "converted.json").exits(0)
}
