package suggest

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
	"github.com/stack-doctor/stack-doctor/internal/text/words"
)

func TestAShellReadsBackEveryArgument(t *testing.T) {
	args := append([]string{"", "~", "a\nb", "\x1b[2J", "$(false)", "`false`", "!", "##[error]", "\xff", "\u202e'\\"},
		statetest.AwkwardNames...)
	line := Doctor(args...).String()
	if words.Line(line) != line {
		t.Errorf("printing would change %s", line)
	}
	read, err := exec.Command("bash", "-c", `stack-doctor() { printf '%s\0' "$@"; }; `+line).Output()
	if got := strings.Split(strings.TrimSuffix(string(read), "\x00"), "\x00"); err != nil || !slices.Equal(got, args) {
		t.Errorf("bash reads %q (%v), want %q", got, err, args)
	}
}

func TestSequences(t *testing.T) {
	edit := func(name string) []Command { return []Command{Doctor("edit", name, "--write")} }
	fix := []Command{{program: doctorProgram, Args: []string{"fix", "--write"}, NeedsPreview: true}}
	dev := Stack{Name: "dev"}
	export, checkpoint := Target{Stack: dev, File: "-s.json", Base: "B"},
		Target{Stack: dev, File: "dev.json", Output: "out.json", Base: "B"}
	for name, c := range map[string]struct {
		target Target
		ways   [][]Command
		want   string
	}{
		"edits build on each other, and are imported once": {checkpoint, [][]Command{edit("a"), nil, edit("b"), nil}, `
			edit a -o out.json dev.json |  | edit b --write out.json;
			import out.json --stack dev --base B --write --yes | `},
		"equal ways are each whole": {export, [][]Command{edit("a"), edit("a")}, `
			edit a --write ./-s.json; import ./-s.json --stack dev --base B --write --yes |
			edit a --write ./-s.json; import ./-s.json --stack dev --base B --write --yes`},
		"the file is out of date after an update": {export, [][]Command{edit("a"), {Pulumi("up")}, edit("b")}, `
			edit a --write ./-s.json; import ./-s.json --stack dev --base B --write --yes |
			pulumi up --stack dev | edit b --write --stack dev`},
		"a preview is made where there is none": {Target{Stack: Stack{Name: "o/p/s", Dir: "a b"}}, [][]Command{fix}, `
			pulumi preview --json --stack o/p/s --cwd 'a b' > preview.json;
			fix --write --verify --preview preview.json --stack o/p/s --cwd 'a b'`},
	} {
		var ways []string
		for _, lines := range c.target.Sequence(c.ways) {
			ways = append(ways, strings.ReplaceAll(strings.Join(lines, "; "), "stack-doctor ", ""))
		}
		if got := strings.Join(ways, " | "); !slices.Equal(strings.Fields(got), strings.Fields(c.want)) {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestPulumiGetsAPathThatSurvivesItsChangeOfDirectory(t *testing.T) {
	absolute, _ := filepath.Abs("state.json")
	if line := (Stack{Name: "dev", Dir: "infra"}).PlainImport("state.json"); !strings.Contains(line, quote(absolute)) {
		t.Errorf("the line is %s", line)
	}
}

func TestProseNamesTheStack(t *testing.T) {
	const others = "; not `pulumi stack ls` or `pulumi up --stack dev`."
	got := Stack{Name: "prod"}.Prose("Run `pulumi cancel`, then `pulumi up --yes`" + others)
	if got != "Run `pulumi cancel --stack prod`, then `pulumi up --yes --stack prod`"+others {
		t.Errorf("the advice is %s", got)
	}
}
