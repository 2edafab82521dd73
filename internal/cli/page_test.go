package cli

import (
	"fmt"
	"html"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
	"github.com/stack-doctor/stack-doctor/internal/text/suggest"
)

var (
	notShown    = regexp.MustCompile(`(?s)<style>.*?</style>|<script>.*?</script>|</?code[^>]*>`)
	anyTag      = regexp.MustCompile(`<[^>]*>`)
	pageCommand = regexp.MustCompile(`<li><pre><code>(.*?)</code>`)
)

// asRead returns the result with its page as plain text.
func (r result) asRead() result {
	r.stdout, r.stderr = html.UnescapeString(anyTag.ReplaceAllString(notShown.ReplaceAllString(r.stdout, ""), " ")), ""
	return r
}

func page(t *testing.T, args ...string) result {
	return run(t, slices.Concat(args, []string{"--format", "html"})...)
}

// asProse returns a text as a page has it, which sets code in its own type.
func asProse(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(text, "`", "")), " ")
}

// sameCommands checks that a page has the commands of the text report, in their order, and its exit code.
func sameCommands(t *testing.T, args ...string) {
	t.Helper()
	text, shown := run(t, slices.Concat(args, []string{"--verbose"})...), page(t, args...)
	var want, got []string
	for line := range strings.Lines(text.stdout) {
		want = append(want, strings.TrimSpace(line))
	}
	for _, match := range pageCommand.FindAllStringSubmatch(shown.exits(text.code).stdout, -1) {
		got = append(got, html.UnescapeString(match[1]))
	}
	want = slices.DeleteFunc(want, func(line string) bool {
		isOurs := strings.HasPrefix(line, "stack-doctor ") || strings.HasPrefix(line, "pulumi ")
		return !isOurs && !slices.Contains(got, line)
	})
	same(t, fmt.Sprint("the commands of ", args), strings.Join(got, "\n"), strings.Join(want, "\n"))
}

func TestAScansPageSaysWhatTheOtherFormatsDo(t *testing.T) {
	for _, file := range glob(filepath.Join(repository, "fixtures", "*", "state.json")) {
		sameCommands(t, "scan", file)
		shown := page(t, "scan", file).asRead()
		for _, f := range decode[scanReport](run(t, "scan", file, "--format", "json")).States[0].Findings {
			shown.says(f.Severity+" "+f.Check, f.URN, f.Path, strings.Join(strings.Fields(f.Message), " "))
		}
	}
}

func TestAPreviewsPageSaysWhatTheOtherFormatsDo(t *testing.T) {
	type explained struct {
		Errors, Notes []string
		Causes        []struct {
			Kind, Message string
			Affected      []string
			Properties    []struct{ Path, Old, New string }
		}
	}
	fixtures := filepath.Join(repository, "fixtures")
	for _, file := range slices.Concat(glob(fixtures+"/*/*.preview.json"), glob(fixtures+"/*/*/*.preview.json")) {
		args := []string{"explain", file}
		if state := glob(strings.TrimSuffix(file, "preview.json") + "state.json"); state != nil {
			args = append(args, "--state", state[0])
		}
		sameCommands(t, args...)
		shown, all := page(t, args...).asRead(), decode[explained](run(t, append(args, "--format", "json")...))
		for _, line := range all.Errors {
			shown.says(strings.Join(strings.Fields(line), " "))
		}
		for _, note := range all.Notes {
			shown.says(asProse(note))
		}
		for _, cause := range all.Causes {
			shown.says(cause.Kind).says(cause.Affected...)
			if strings.Contains(shown.output(), "In each case, ") { // a group has its own words, and JSON has no groups
				continue
			}
			shown.says(asProse(cause.Message)[1:])
			for _, change := range cause.Properties {
				shown.says(change.Path + ": " + change.Old + " to " + change.New)
			}
		}
	}
}

func TestAPageCallsNothingHealthyThatIsUncheckedOrExcused(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "all/prod.json", withLostNames("prod", "a", "b"))
	write(t, "all/old.json", withLostNames("old", "a"))
	run(t, "scan", "all", "--write-baseline", "known.json").exits(0)
	write(t, "all/prod.json", withLostNames("prod", "a"))
	write(t, "all/old.json", withLostNames("old")[:200])
	write(t, "all/dev.json", withLostNames("dev", "c"))
	write(t, "all/package.json", `{"name": "shop"}`)
	write(t, "config.yaml", "version: 1\nignore: [{check: autoname-missing, stack: dev, reason: It is a sandbox.}]\n")
	page(t, "scan", "all", "--baseline", "known.json", "--config", "config.yaml").exits(2).asRead().
		says("1 state could not be read", "known errors 2", "ignored error autoname-missing", "It is a sandbox.",
			"in the baseline error autoname-missing", "Gone since the baseline was written", "Role::b",
			"not scanned shop/old", "skipped: not a state 1", "--no-ignores").
		saysTimes(2, "not checked").saysTimes(0, "1 healthy", "is healthy")
}

func TestAPageHasTheGateAndTheHazards(t *testing.T) {
	t.Chdir(t.TempDir())
	steps := gateSteps()
	write(t, "role.json", previewOf(steps["role"]))
	write(t, "kept.json", previewOf(steps["kept"], steps["guarded"]))
	write(t, "config.yaml", "version: 1\nallow: [{urn: '*::guarded', reason: Planned.}]\n")
	page(t, "explain", "role.json", "--fail-on", "data").exits(0).asRead().says("passes the gate. --fail-on data")
	page(t, "explain", "kept.json", "--config", "config.yaml").exits(1).asRead().
		says("fails the gate", "the old object is retained", "protected allowed")
	page(t, "explain", filepath.Join(repository, "fixtures", "errors", "full-bucket.log"), "--fail-on", "never").
		exits(2).asRead().says("The update failed", "cannot be judged", "as Pulumi printed them")

	s := statetest.New("dev")
	old := s.Custom(statetest.Role, "r", "web", object{"name": "web", "size": 1}, nil)
	planned := withInputs(s, old, object{"size": 2})
	old.Delete = true
	write(t, "hazard.json", previewOf(replaceStep(old, planned, "size")))
	page(t, "explain", "hazard.json").exits(1).asRead().
		says("Hazard same-object: do not run this update as it is", "deleteBeforeReplace: true")
}

func TestAFloodOfOneCheckIsCountedAndHidesNoOther(t *testing.T) {
	t.Chdir(t.TempDir())
	_, manyCauses := lostRoles(230, addChild)
	write(t, "causes.json", manyCauses)
	s := statetest.New("dev")
	for i := range 230 {
		statetest.LoseName(s.Role(s.Root(), fmt.Sprint("r", i)))
	}
	old := s.Copy(s.Role(s.Root(), "last"))
	old.Delete, old.ID = true, "old"
	write(t, "state.json", s.Export())
	page(t, "scan", "state.json").asRead().says("230 errors", "And 30 more; --verbose lists them.", "Role::last").
		saysTimes(200, "inputs.name is missing")
	page(t, "scan", "state.json", "--verbose").asRead().saysTimes(230, "inputs.name is missing")
	page(t, "scan", "causes.json").asRead().saysTimes(1, "And 30 more")
}

func TestNamesStayTextInAPage(t *testing.T) {
	t.Chdir(t.TempDir())
	const name = "a\x1b[2J\n::error::x ##vso[y] <i>\"'&</i>\u202e"
	s := statetest.New("dev")
	role := s.Role(s.Root(), name)
	old := s.Copy(role)
	old.Delete, old.ID = true, "old"
	write(t, "state.json", s.Export())
	write(t, "preview.json", previewOf(replacing(s, role)))
	for _, shown := range []result{page(t, "scan", "state.json"), page(t, "explain", "preview.json")} {
		for _, raw := range []string{"\x1b", "\n::", "##vso[", "<i>", "\u202e", "ZgotmplZ"} {
			same(t, fmt.Sprintf("%q in %q", raw, shown.args), strings.Contains(shown.stdout, raw), false)
		}
		shown.asRead().says(`a\x1b[2J\n::error::x #\x23vso[y] <i>"'&</i>\u202e`)
	}
}

func TestAPluginsPageHasCommandsThatRun(t *testing.T) {
	suggest.AsPlugin = true
	t.Cleanup(func() { suggest.AsPlugin = false })
	page(t, "scan", filepath.Join(repository, "fixtures", "dependency-missing", "state.json")).asRead().
		says("drop it with pulumi plugin run stack-doctor -- fix").saysTimes(0, "stack-doctor fix")
}
